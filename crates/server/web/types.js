// Types only: the page never loads this file.
/** @import * as Wire from '../../../schemas/protocol.js' */
/** @import { EventOf, MatchEvent, Rules, ServerMessage } from './client/types.js' */

/**
 * The socket's types, generated from the server's.
 * @typedef {Wire.Activity} Activity
 * @typedef {Extract<Activity, { kind: 'queue' }>} Ticket
 * @typedef {Wire.Challenge} Challenge
 * @typedef {Wire.Level} Level
 * @typedef {Wire.Phrase} Phrase
 * @typedef {Wire.Player} Player
 */

/**
 * The page counts seats and days in plain numbers, and always sends whole rules.
 * @template C
 * @typedef {{ [K in keyof C]: K extends 'seat' | 'first' | 'days' ? number : K extends 'rules' ? Rules : C[K] }} AsSent
 */
/** @typedef {AsSent<Wire.Command>} Command */

/** @typedef {{ rulesets: string[], rated: boolean, or_casual?: boolean }} Terms what a search is for */

/**
 * The HTTP answers, as far as the page reads them.
 * @typedef {{ token: string, player: Player }} Grant
 * @typedef {{ id: string, name: string, admits: boolean }} Provider
 * @typedef {{ sign_up: 'open' | 'invite' | 'closed', guests: boolean, providers: Provider[] }} Admission
 * @typedef {{ announcement?: { text: string, time: number }, paused: boolean }} SiteNews
 * @typedef {Admission & SiteNews & { name: string, contact?: string, about?: string }} Site
 * @typedef {{ id: string, issuer: string, provider?: string, created: number }} Identity
 * @typedef {{ password: boolean, recovery_code: boolean, identities: Identity[], confirmed_until?: number }} Credentials
 * @typedef {{ id: string, name: string, created: number, last_used: number }} Key
 * @typedef {{ id: string, created?: number, last_used: number, current: boolean }} SignIn
 * @typedef {{ name: string, rules: Rules }} Ruleset
 * @typedef {{ code: string, host: Player, rules: Rules, first?: number, days?: number }} Room
 * @typedef {{ rating: number, deviation: number, games: number }} Rating
 * @typedef {{ rank: number | null, why?: string }} Place
 * @typedef {{ wins: number, losses: number, draws: number }} Tally
 * @typedef {{ season: number, ruleset: string, rank: number }} SeasonMark
 * @typedef {{ records: Record<string, Place & Tally>, marks: SeasonMark[], trophies: Trophy[], versus?: Tally }} Career
 * @typedef {Career & { player: Player, ratings: Record<string, Rating & { provisional: boolean }> }} Profile
 * @typedef {{ time: number, rating: number, refund?: boolean }} RatingPoint
 * @typedef {{ points: RatingPoint[] }} RatingHistory
 * @typedef {{ next: string | null }} Paged
 * @typedef {{ rank: number, player: Player }} Ranked
 * @typedef {Ranked & Rating} LeaderboardEntry
 * @typedef {Paged & { entries: LeaderboardEntry[], you?: Place, active_days: number }} Leaderboard
 * @typedef {{ id: number, starts: number, ends: number, current: boolean }} Season
 * @typedef {Paged & { seasons: Season[] }} Seasons
 * @typedef {Paged & { season: Season, entries: LeaderboardEntry[] }} SeasonBoard
 * @typedef {Pick<EventOf<'created'>, 'mode' | 'ruleset' | 'rules' | 'days' | 'players' | 'practice' | 'unrated'> & Partial<EventOf<'ended'>>} MatchFacts
 * @typedef {MatchFacts & { id: string, created: number, ended?: number }} MatchSummary
 * @typedef {Paged & { matches: MatchSummary[] }} MatchList
 * @typedef {MatchSummary & { your_move: boolean, parked: boolean }} OwnMatch
 * @typedef {{ matches: OwnMatch[], rooms: Room[] }} OwnMatches
 * @typedef {{ ruleset: string, rated: boolean, waiting: number }} Queue
 * @typedef {{ online: number, playing: number, queues: Queue[], rooms: Room[], matches: MatchSummary[], tournaments: Tournament[] }} Lobby
 * @typedef {{ player: Player, online: boolean }} Followed
 * @typedef {Paged & { players: Player[] }} FoundPlayers
 * @typedef {{ match: MatchSummary, events: MatchEvent[] }} Replay
 * @typedef {{ stage: number, id?: string, name: string, lesson: string, level: Level, rules: Rules }} Stage
 * @typedef {{ stages: (Stage & { unlocked: boolean, won: boolean })[] }} Campaign
 * @typedef {{ id?: string, name: string, description: string, rules: Rules }} Twist
 * @typedef {{ match: string, result: 'playing' | 'won' | 'lost', shots?: number }} Attempt
 * @typedef {{ attempt?: Attempt, streak?: { current: number, best: number } }} DailyProgress
 * @typedef {{ date: string, ends: number, twist: Twist, level: Level }} DailyTerms
 * @typedef {Paged & DailyTerms & DailyProgress & { standings: (Ranked & { shots: number })[] }} Daily
 * @typedef {{ week: string, twist: Twist, starts: number, ends: number, current: boolean }} WeeklyEvent
 * @typedef {Paged & { events: WeeklyEvent[] }} EventList
 * @typedef {Ranked & { points: number, games: number }} EventStanding
 * @typedef {Paged & { event: WeeklyEvent, standings: EventStanding[], points_per_address?: number }} EventStandings
 */

/**
 * Tournaments.
 * @typedef {Omit<Extract<ServerMessage, { type: 'tournament' }>, 'type'>} Entry a player's part in one
 * @typedef {Entry['tournament']} Tournament
 * @typedef {Entry['status']} EntryStatus
 * @typedef {Paged & { tournaments: Tournament[] }} TournamentList
 * @typedef {EventStanding & { status: EntryStatus, streak: number, match?: string, trophy?: boolean }} Standing
 * @typedef {{ players: (Player | null)[], seeds: (number | null)[], wins: (number | null)[], matches: string[] }} Pairing
 * @typedef {Pairing & { match?: string, winner?: number, decided_by?: string, deadline?: number, missing?: number[] }} Tie
 * @typedef {{ standings: Standing[], matches: MatchSummary[], rounds?: Tie[][], you?: Standing }} Progress
 * @typedef {Paged & Progress & { tournament: Tournament }} TournamentView
 * @typedef {Pick<Tournament, 'name' | 'name_id' | 'format' | 'players'> & { tournament: string, rank: number, ended: number }} Trophy
 */

export * from './client/types.js';
