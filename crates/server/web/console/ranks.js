// Who may act on whom, as the server will judge it, so that nothing is offered only to be refused.
/** @import { Role } from '../net/role.js' */
/** @import { MatchSummary } from '../types.js' */
/** @import { Report, Standing } from './types.js' */

/** @param {Role | null | undefined} role */
const heightOf = (role) => (role === 'admin' ? 2 : role ? 1 : 0);

export class Rank {
  #id;
  #role;
  #roles;

  /** @param {string | undefined} id the viewer's @param {Role | null} role the viewer's @param {Standing[]} staff */
  constructor(id, role, staff) {
    this.#id = id;
    this.#role = role;
    this.#roles = new Map(staff.map(({ player, role }) => [player.id, role]));
  }

  get isAdmin() {
    return this.#role === 'admin';
  }

  /** @param {{ id: string }} player */
  mayActOn({ id }) {
    return id !== this.#id && heightOf(this.#roles.get(id)) < heightOf(this.#role);
  }

  /** @param {Pick<MatchSummary, 'players'>} match */
  mayAbort({ players }) {
    return players.every((player) => this.mayActOn(player));
  }

  /** A report doesn't say who played its match, so only the viewer's own reports can be told here. @param {Report} report */
  mayClose({ player, match, reporter }) {
    return this.isAdmin || (this.mayActOn(player) && !(match && reporter?.id === this.#id));
  }
}
