/** @import * as Wire from '../../../schemas/protocol.js' */
/** @import { Page } from './http.js' */
/** @import { ReplayFilter } from './replays.js' */
import { Admin } from './admin.js';
import { isRefusal } from './errors.js';
import { Http, path, withQuery } from './http.js';
import { readReplays } from './replays.js';

/** A server's HTTP routes. Each method gives the route's answer as it is on the wire. */
export class Api {
  #http;

  /**
   * @param {string} server such as `http://127.0.0.1:8080`
   * @param {{ token?: string | null, timeoutMs?: number }} [options] `token` may be a key. A request may take 30 s by default
   */
  constructor(server, { token = null, timeoutMs = 30_000 } = {}) {
    this.#http = new Http(server, token, timeoutMs);
    /** The moderators' routes. @readonly */
    this.admin = new Admin(this.#http);
  }

  get server() {
    return this.#http.server;
  }

  get token() {
    return this.#http.token;
  }

  /** Makes a guest, and keeps its token. */
  guest() {
    return this.#adopt('/guests');
  }

  /**
   * Makes an account, and keeps its token. A guest who does this keeps their history.
   * @param {string} name @param {string} password @param {Omit<Wire.Registration, 'name' | 'password'>} [options]
   */
  register(name, password, options) {
    return this.#adopt('/accounts', { ...options, name, password });
  }

  /** Keeps the new token. @param {string} name @param {string} password */
  signIn(name, password) {
    return this.#adopt('/tokens', { name, password });
  }

  /**
   * Signs in, or makes the account if there is none of that name.
   * @param {string} name @param {string} password @param {Omit<Wire.Registration, 'name' | 'password'>} [options]
   */
  async signInOrRegister(name, password, options) {
    try {
      return await this.signIn(name, password);
    } catch (refusal) {
      if (!isRefusal(refusal, 'bad_credentials')) throw refusal;
      return this.register(name, password, options).catch((error) => {
        // There is an account, so the name or the password is what is wrong.
        throw isRefusal(error, 'name_taken', 'already_registered') ? refusal : error;
      });
    }
  }

  /** Revokes the token, even a key. */
  async signOut() {
    await this.#http.send('DELETE', '/tokens/current');
    this.#http.token = null;
  }

  /** Sets a new password with a recovery code, and keeps the new token. @param {Wire.Recovery} recovery */
  recover(recovery) {
    return this.#adopt('/recoveries', recovery);
  }

  /** Begins to sign in through a provider. @param {Wire.FlowRequest} request @returns {Promise<Wire.Flow>} */
  beginFlow(request) {
    return this.#http.send('POST', '/oidc/flows', request);
  }

  /** Keeps the new token, if the outcome is `signed_in`. @param {Wire.Callback} callback */
  async answerFlow(callback) {
    /** @type {Wire.CallbackResult} */
    const result = await this.#http.send('POST', '/oidc/callbacks', callback);
    if (result.session) this.#http.token = result.session.token;
    return result;
  }

  /** Keeps the new token. @param {Wire.ProviderRegistration} registration */
  registerFromFlow(registration) {
    return this.#adopt('/oidc/accounts', registration);
  }

  /** @returns {Promise<Wire.Me>} */
  me() {
    return this.#http.get('/me');
  }

  /** @param {string} [password] */
  deleteMe(password) {
    return this.#http.send('DELETE', '/me', { password });
  }

  /** Revokes the other tokens, keys too. @param {Wire.PasswordChange} change */
  changePassword(change) {
    return this.#http.send('PUT', '/me/password', change);
  }

  /** @returns {Promise<Wire.OwnCredentials>} */
  credentials() {
    return this.#http.get('/me/credentials');
  }

  /** @param {string} [password] @returns {Promise<Wire.RecoveryCode>} */
  makeRecoveryCode(password) {
    return this.#http.send('POST', '/me/recovery-code', { password });
  }

  /** Makes a token for a program. @param {string} name @param {string} [password] @returns {Promise<Wire.NewKey>} */
  addKey(name, password) {
    return this.#http.send('POST', '/me/keys', { name, password });
  }

  /** @returns {Promise<Wire.Keys>} */
  keys() {
    return this.#http.get('/me/keys');
  }

  /** @param {string} id @returns {Promise<Wire.Key>} */
  key(id) {
    return this.#http.get(path`/me/keys/${id}`);
  }

  /** @param {string} id */
  revokeKey(id) {
    return this.#http.send('DELETE', path`/me/keys/${id}`);
  }

  /** The tokens that are not keys. @returns {Promise<Wire.OwnSessions>} */
  sessions() {
    return this.#http.get('/me/sessions');
  }

  /** @param {string} id */
  endSession(id) {
    return this.#http.send('DELETE', path`/me/sessions/${id}`);
  }

  /** @param {string} identity @param {string} [password] */
  unlink(identity, password) {
    return this.#http.send('DELETE', path`/me/identities/${identity}`, { password });
  }

  /** All that is stored about the caller: the text of one JSON file, in pieces. */
  export() {
    return this.#http.stream('/me/export');
  }

  /** Stops the pushes of refunds, warnings and new names up to that time, or all. @param {number} [until] */
  dismissNotices(until) {
    return this.#http.send('DELETE', withQuery('/me/notices', { until }));
  }

  /** The caller's live matches and open rooms. @returns {Promise<Wire.OwnMatches>} */
  ownMatches() {
    return this.#http.get('/me/matches');
  }

  /** @returns {Promise<Wire.Preferences>} */
  preferences() {
    return this.#http.get('/me/preferences');
  }

  /** @param {Wire.PreferenceChange} change @returns {Promise<Wire.Preferences>} */
  changePreferences(change) {
    return this.#http.send('PUT', '/me/preferences', change);
  }

  /** @returns {Promise<Wire.Follows>} */
  follows() {
    return this.#http.get('/me/follows');
  }

  /** @param {string} playerId */
  follow(playerId) {
    return this.#http.send('PUT', path`/me/follows/${playerId}`);
  }

  /** @param {string} playerId */
  unfollow(playerId) {
    return this.#http.send('DELETE', path`/me/follows/${playerId}`);
  }

  /** @returns {Promise<Wire.Blocks>} */
  blocks() {
    return this.#http.get('/me/blocks');
  }

  /** @param {string} playerId */
  block(playerId) {
    return this.#http.send('PUT', path`/me/blocks/${playerId}`);
  }

  /** @param {string} playerId */
  unblock(playerId) {
    return this.#http.send('DELETE', path`/me/blocks/${playerId}`);
  }

  /** @param {Wire.Report} report */
  report(report) {
    return this.#http.send('POST', '/reports', report);
  }

  /** @returns {Promise<Wire.Site>} */
  site() {
    return this.#http.get('/site');
  }

  /** @returns {Promise<Wire.Rulesets>} */
  rulesets() {
    return this.#http.get('/rulesets');
  }

  /** A random legal layout. @param {Wire.RulesSpec} [rules] @returns {Promise<Wire.DrawnLayout>} */
  drawLayout(rules) {
    return this.#http.send('POST', '/layouts', { rules });
  }

  /** @returns {Promise<Wire.Lobby>} */
  lobby() {
    return this.#http.get('/lobby');
  }

  /** @param {string} code @returns {Promise<Wire.Room>} */
  room(code) {
    return this.#http.get(path`/rooms/${code}`);
  }

  /** @param {string} prefix @param {Page} [page] @returns {Promise<Wire.FoundPlayers>} */
  findPlayers(prefix, page) {
    return this.#http.get('/players', { ...page, prefix });
  }

  /** @param {string} name @returns {Promise<Wire.Profile>} */
  profile(name) {
    return this.#http.get(path`/players/${name}`);
  }

  /** Ended matches, newest first. @param {string} name @param {Page} [page] @returns {Promise<Wire.History>} */
  history(name, page) {
    return this.#http.get(path`/players/${name}/matches`, page);
  }

  /**
   * A player's replays, oldest first. A stream that breaks is taken up where it stopped.
   * @param {string} name @param {ReplayFilter} [filter]
   */
  replays(name, filter) {
    return readReplays(this.#http, path`/players/${name}/replays`, filter ?? {});
  }

  /** @param {string} name @param {string} ruleset @returns {Promise<Wire.RatingHistory>} */
  ratingHistory(name, ruleset) {
    return this.#http.get(path`/players/${name}/ratings/${ruleset}`);
  }

  /** @param {string} name @returns {Promise<Wire.AccuracyHistory>} */
  accuracyHistory(name) {
    return this.#http.get(path`/players/${name}/accuracy`);
  }

  /** A match as a spectator sees it, ended or not. @param {string} match @returns {Promise<Wire.Replay>} */
  replay(match) {
    return this.#http.get(path`/matches/${match}`);
  }

  /** @param {string} match @returns {Promise<Wire.Analysis>} */
  analysis(match) {
    return this.#http.get(path`/matches/${match}/analysis`);
  }

  /** @param {string} match @param {number} seq @returns {Promise<Wire.Position>} */
  position(match, seq) {
    return this.#http.get(path`/matches/${match}/analysis/${seq}`);
  }

  /**
   * @param {string} ruleset @param {Page & { bots?: boolean, provisional?: boolean, only_provisional?: boolean }} [query] @returns {Promise<Wire.Leaderboard>}
   */
  leaderboard(ruleset, query) {
    return this.#http.get(path`/leaderboards/${ruleset}`, query);
  }

  /** @param {Page} [page] @returns {Promise<Wire.Seasons>} */
  seasons(page) {
    return this.#http.get('/seasons', page);
  }

  /**
   * @param {number} season @param {string} ruleset @param {Page & { bots?: boolean }} [query] @returns {Promise<Wire.SeasonBoard>}
   */
  seasonBoard(season, ruleset, query) {
    return this.#http.get(path`/seasons/${season}/${ruleset}`, query);
  }

  /** @returns {Promise<Wire.Campaign>} */
  campaign() {
    return this.#http.get('/campaign');
  }

  /** @param {Page & { accounts?: boolean }} [query] @returns {Promise<Wire.Daily>} */
  daily(query) {
    return this.#http.get('/daily', query);
  }

  /** @param {Page} [page] @returns {Promise<Wire.WeeklyEvents>} */
  weeklyEvents(page) {
    return this.#http.get('/events', page);
  }

  /** @param {string} week @param {Page} [page] @returns {Promise<Wire.WeeklyStandings>} */
  weeklyEvent(week, page) {
    return this.#http.get(path`/events/${week}`, page);
  }

  /** @param {Page} [page] @returns {Promise<Wire.Tournaments>} */
  tournaments(page) {
    return this.#http.get('/tournaments', page);
  }

  /** @param {string} idOrCode @param {Page} [page] @returns {Promise<Wire.TournamentDetails>} */
  tournament(idOrCode, page) {
    return this.#http.get(path`/tournaments/${idOrCode}`, page);
  }

  /** @param {string} idOrCode @param {Page} [page] @returns {Promise<Wire.TournamentMatches>} */
  tournamentMatches(idOrCode, page) {
    return this.#http.get(path`/tournaments/${idOrCode}/matches`, page);
  }

  /** @param {Wire.NewTournament} tournament @returns {Promise<Wire.TournamentAnswer>} */
  createTournament(tournament) {
    return this.#http.send('POST', '/tournaments', tournament);
  }

  /** @param {string} idOrCode @returns {Promise<Wire.TournamentAnswer>} */
  startTournament(idOrCode) {
    return this.#http.send('POST', path`/tournaments/${idOrCode}/start`);
  }

  /** @param {string} idOrCode */
  cancelTournament(idOrCode) {
    return this.#http.send('DELETE', path`/tournaments/${idOrCode}`);
  }

  /** @param {string} idOrCode @param {string} playerId */
  removeEntrant(idOrCode, playerId) {
    return this.#http.send('DELETE', path`/tournaments/${idOrCode}/players/${playerId}`);
  }

  /** @returns {Promise<object>} */
  routesSchema() {
    return this.#http.get('/openapi.json');
  }

  /** @returns {Promise<object>} */
  messagesSchema() {
    return this.#http.get('/protocol.schema.json');
  }

  /** The protocol's types, in TypeScript. */
  async protocolTypes() {
    let text = '';
    for await (const piece of this.#http.stream('/protocol.d.ts')) text += piece;
    return text;
  }

  /** @param {string} route @param {object} [body] */
  async #adopt(route, body) {
    /** @type {Wire.Session} */
    const grant = await this.#http.send('POST', route, body);
    this.#http.token = grant.token;
    return grant;
  }
}
