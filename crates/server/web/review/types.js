// Types only: the answers of the routes that review battles, as far as the page reads them.

/**
 * A grade, a verdict or a weapon may be one that only a newer server knows.
 * @typedef {{ at: string, chance: number, weapon?: string, radar?: boolean }} Move
 * @typedef {Move & { seq: number, seat: number, grade: string, best: Move }} JudgedMove
 * @typedef {JudgedMove & { hits: number, expected_hits: number }} JudgedShot
 * @typedef {{ accuracy: number | null, luck: number, hits: number, expected_hits: number, costliest: number[] }} SeatAnalysis
 * @typedef {{ seats: SeatAnalysis[], shots: JudgedShot[], scans: JudgedMove[], verdict: string }} Analysis
 * @typedef {{ at: string, chance: number, grade: string }} SquareChance
 * @typedef {{ seat: number, best: Move, squares: SquareChance[] }} HeatMap
 * @typedef {{ seq: number, shooters: HeatMap[] }} Position
 * @typedef {{ points: { time: number, match: string, accuracy: number, luck: number }[] }} AccuracyHistory
 */

/**
 * One shooter's move, with all that the review says of it.
 * @typedef {{ heat: HeatMap, played: (JudgedMove | JudgedShot)[] }} Answer
 */

export {};
