/** @import * as Wire from '../../../schemas/protocol.js' */
/** @import { Http, Page } from './http.js' */
import { path } from './http.js';

/** The moderators' routes, as `api.admin`. An action's `reason` goes in the log. */
export class Admin {
  #http;

  /** @param {Http} http */
  constructor(http) {
    this.#http = http;
  }

  /** @param {Page & { player?: string }} [query] @returns {Promise<Wire.FiledReports>} */
  reports(query) {
    return this.#http.get('/admin/reports', query);
  }

  /** @param {string} id @param {Wire.ReportClosure} closure */
  closeReport(id, closure) {
    return this.#http.send('PUT', path`/admin/reports/${id}/outcome`, closure);
  }

  /** @returns {Promise<Wire.BoostingLeads>} */
  leads() {
    return this.#http.get('/admin/leads');
  }

  /** @param {string} prefix @param {Page} [page] @returns {Promise<Wire.ModeratedPlayers>} */
  findPlayers(prefix, page) {
    return this.#http.get('/admin/players', { ...page, prefix });
  }

  /** @param {Page} [page] @returns {Promise<Wire.ModeratedPlayers>} */
  staff(page) {
    return this.#http.get('/admin/staff', page);
  }

  /** @returns {Promise<Wire.OnlinePlayers>} */
  online() {
    return this.#http.get('/admin/online');
  }

  /** @param {string} playerId @returns {Promise<Wire.PlayerRecord>} */
  record(playerId) {
    return this.#http.get(path`/admin/players/${playerId}`);
  }

  /** Private matches too. @param {string} playerId @param {Page} [page] @returns {Promise<Wire.History>} */
  history(playerId, page) {
    return this.#http.get(path`/admin/players/${playerId}/matches`, page);
  }

  /** @param {string} playerId @param {string} reason */
  warn(playerId, reason) {
    return this.#http.send('POST', path`/admin/players/${playerId}/warnings`, { reason });
  }

  /** @param {string} playerId @param {Wire.NameChange} [change] @returns {Promise<Wire.RenamedPlayer>} */
  rename(playerId, change) {
    return this.#http.send('PUT', path`/admin/players/${playerId}/name`, change);
  }

  /** @param {string} playerId @param {Wire.BanRequest} ban @returns {Promise<Wire.BannedPlayer>} */
  ban(playerId, ban) {
    return this.#http.send('PUT', path`/admin/players/${playerId}/ban`, ban);
  }

  /** @param {string} playerId @param {string} [reason] */
  unban(playerId, reason) {
    return this.#http.send('DELETE', path`/admin/players/${playerId}/ban`, { reason });
  }

  /** @param {string} playerId @param {string} [reason] */
  deletePlayer(playerId, reason) {
    return this.#http.send('DELETE', path`/admin/players/${playerId}`, { reason });
  }

  /** @param {string} playerId @param {Wire.Appointment} appointment */
  setRole(playerId, appointment) {
    return this.#http.send('PUT', path`/admin/players/${playerId}/role`, appointment);
  }

  /** @param {string} playerId @param {string} [reason] @returns {Promise<Wire.NewPassword>} */
  resetPassword(playerId, reason) {
    return this.#http.send('POST', path`/admin/players/${playerId}/password`, { reason });
  }

  /** @param {Page} [page] @returns {Promise<Wire.LiveMatches>} */
  liveMatches(page) {
    return this.#http.get('/admin/matches', page);
  }

  /** @param {string} match @param {string} [reason] */
  abort(match, reason) {
    return this.#http.send('POST', path`/admin/matches/${match}/abort`, { reason });
  }

  /** @param {string} idOrCode @param {Wire.TournamentChange} change @returns {Promise<Wire.TournamentAnswer>} */
  changeTournament(idOrCode, change) {
    return this.#http.send('PUT', path`/admin/tournaments/${idOrCode}`, change);
  }

  /** @param {Page} [page] @returns {Promise<Wire.Invites>} */
  invites(page) {
    return this.#http.get('/admin/invites', page);
  }

  /** @param {Wire.InviteRequest} [request] @returns {Promise<Wire.Invite>} */
  invite(request) {
    return this.#http.send('POST', '/admin/invites', request);
  }

  /** @param {string} code @param {string} [reason] */
  revokeInvite(code, reason) {
    return this.#http.send('DELETE', path`/admin/invites/${code}`, { reason });
  }

  /** @returns {Promise<Wire.DaysOfPlay>} */
  days() {
    return this.#http.get('/admin/days');
  }

  /** @param {string} text @param {string} [reason] */
  announce(text, reason) {
    return this.#http.send('PUT', '/admin/announcement', { text, reason });
  }

  /** @param {string} [reason] */
  withdrawAnnouncement(reason) {
    return this.#http.send('DELETE', '/admin/announcement', { reason });
  }

  /** Stops new matches from starting. @param {string} [reason] */
  pause(reason) {
    return this.#http.send('PUT', '/admin/pause', { reason });
  }

  /** @param {string} [reason] */
  resume(reason) {
    return this.#http.send('DELETE', '/admin/pause', { reason });
  }

  /** @param {Page & { player?: string }} [query] @returns {Promise<Wire.LogEntries>} */
  log(query) {
    return this.#http.get('/admin/log', query);
  }
}
