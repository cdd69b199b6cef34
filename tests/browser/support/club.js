// A site's people, made through the API: the console's tests are not about signing up.
import { expect } from '@playwright/test';
import { PASSWORD } from './visitor.js';

export class Club {
  #server;
  #visit;

  constructor(server, visit) {
    this.#server = server;
    this.#visit = visit;
  }

  /** @returns the answer's body, with its `status` */
  async call(member, method, path, body) {
    const headers = { 'Content-Type': 'application/json', ...(member && { Authorization: `Bearer ${member.token}` }) };
    const response = await fetch(`${this.#server.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    return { ...(await response.json().catch(() => null)), status: response.status };
  }

  async enrol(name, role) {
    const { status, token, player } = await this.call(null, 'POST', '/accounts', { name, password: PASSWORD });
    expect(status).toBe(201);
    if (role) this.#server.admin('role', name, role);
    return { ...player, token };
  }

  async report(reporter, { id }, reason, match) {
    expect((await this.call(reporter, 'POST', '/reports', { player: id, reason, match })).status).toBe(204);
  }

  /** Makes a tournament that starts in an hour. @returns it, with its `route` */
  async hold(organiser, terms) {
    const body = { starts: Date.now() + 3_600_000, ...terms };
    const { status, tournament } = await this.call(organiser, 'POST', '/tournaments', body);
    expect(status).toBe(201);
    return { ...tournament, route: `/tournament/${tournament.id}` };
  }

  async start(organiser, { id }) {
    expect((await this.call(organiser, 'POST', `/tournaments/${id}/start`)).status).toBe(200);
  }

  /** A visitor who is signed in as the member. */
  open({ token }, route, { origin = this.#server.url, ...options } = {}) {
    const localStorage = [{ name: 'deepsix.token', value: JSON.stringify(token) }];
    return this.#visit(route, { storageState: { cookies: [], origins: [{ origin, localStorage }] }, ...options });
  }

  /** Two members in an untimed private battle. Their pages are closed, since it waits for them. @returns its id */
  async startBattle(host, guest) {
    const first = await this.open(host, '/setup/friend');
    await first.choose('None');
    await first.press('Create the invitation');
    const second = await this.open(guest, `/join/${await first.page.locator('.code').textContent()}`);
    await second.press('Join the battle');
    for (const player of [first, second]) await player.ready();
    await first.reaches(/Your turn|is aiming/);
    const match = first.route.split('/').at(-1);
    for (const { page } of [first, second]) await page.close();
    return match;
  }

  /** Writes enough wins into the histories to make a boosting lead. */
  feed(winner, loser) {
    const blob = ({ id }) => `x'${id.replaceAll('-', '')}'`;
    const rows = [1, 2, 3, 4, 5, 6].flatMap((hour) => {
      const row = (player, opponent, score) =>
        `(${blob(player)}, ${Date.now() - hour * 3_600_000}, x'${String(hour).repeat(32)}', ${blob(opponent)}, 'classic', 1500, ${score})`;
      return [row(winner, loser, 1), row(loser, winner, 0)];
    });
    this.#server.sql(`INSERT INTO history (player, ended, match_id, opponent, ruleset, rating, score) VALUES ${rows};`);
  }
}
