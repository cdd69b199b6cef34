// Types only: the answers of the routes under /admin, as far as the console reads them.
/** @import { Role } from '../net/role.js' */
/** @import { MatchSummary, Paged, Player, Profile } from '../types.js' */

/**
 * @typedef {'no_action' | 'warned' | 'renamed' | 'banned' | 'deleted'} Outcome
 * @typedef {{ id: string, time: number, player: Player, banned: boolean, deleted: boolean, reason: string }} Complaint
 * @typedef {Complaint & { reporter?: Player, match?: string, tournament?: { id: string, name: string }, outcome?: Outcome }} Report
 * @typedef {Paged & { reports: Report[] }} Reports
 * @typedef {{ wins: number, unfought_wins: number, new_account_wins: number, new_accounts: number, own_address_wins: number }} Evidence
 * @typedef {Evidence & { winner: string, loser: string, signs: string[], meetings: number, score: number }} Lead
 * @typedef {{ battles: number, accuracy: number, luck: number, evidence: number, listed: boolean }} Shooting
 * @typedef {{ player: Player, shooting: Shooting }} PeekingLead
 * @typedef {{ leads: Lead[], peeking: PeekingLead[] }} Leads
 * @typedef {{ reason?: string, until?: number }} Ban
 * @typedef {{ players: number, points: number, results_voided: number }} Refund
 * @typedef {{ player: Player, role?: Role, ban?: Ban }} Standing
 * @typedef {Paged & { players: Standing[] }} Standings
 * @typedef {{ created: number, seen: number, matches: number, reports: number }} Counts
 * @typedef {Standing & Counts & { ratings: Profile['ratings'], live: MatchSummary[], shooting?: Shooting }} PlayerRecord
 * @typedef {{ online: number, players: Player[] }} Online
 * @typedef {{ code: string, uses: number, used: number, created: number, expires?: number }} Invite
 * @typedef {Paged & { invites: Invite[] }} Invites
 * @typedef {{ date: string, players: number, battles: number }} Day
 * @typedef {{ until?: number, refund?: boolean, name?: string, role?: string, outcome?: string, text?: string }} Particulars
 * @typedef {{ tournament?: string, listed?: boolean, rated?: boolean }} TournamentDetails
 * @typedef {Particulars & TournamentDetails & Partial<Pick<Invite, 'code' | 'uses' | 'expires'>>} LogDetails
 * @typedef {{ via: string, by?: Player, shell_user?: string }} Author
 * @typedef {Author & { time: number, action: string, player?: Player, match?: string, reason?: string, details: LogDetails }} LogEntry
 * @typedef {Paged & { entries: LogEntry[] }} Log
 * @typedef {{ announcement?: { text: string, time: number } | null, paused: boolean }} SiteState
 */

export {};
