import { expect } from '@playwright/test';
import { pointOf } from '../../../crates/server/web/client/squares.js';
import { audit } from './audit.js';

export const PASSWORD = 'a long password';
export const SHIP = /boat|destroyer|cruiser|battleship|carrier|dreadnought/;

/** A person at the page, who knows only what it shows. */
export class Visitor {
  #errors;
  #expected = [];

  constructor(page, errors = []) {
    this.#errors = errors;
    this.page = page;
    this.heading = page.locator('h1');
    this.log = page.locator('.log');
    page.on('console', (message) => message.type() === 'error' && this.#errors.push(message.text()));
    page.on('pageerror', (error) => this.#errors.push(error.stack));
  }

  /** Chromium itself logs each refused request and failed connection, so a test that causes one says so. */
  expectError(pattern) {
    this.#expected.push(pattern);
  }

  expectOutage() {
    this.expectError(/^WebSocket connection to .* failed|^Failed to load resource: (net::ERR_|.* 503)/);
  }

  unexpectedErrors() {
    return this.#errors.filter((error) => !this.#expected.some((pattern) => pattern.test(error)));
  }

  /** The same person in another tab. Its errors count as this one's. */
  async secondTab(route) {
    const tab = new Visitor(await this.page.context().newPage(), this.#errors);
    await tab.open(route);
    return tab;
  }

  get route() {
    return new URL(this.page.url()).hash.slice(1);
  }

  /** Makes the page believe that its tab is hidden, or in view again. */
  setHidden(hidden) {
    return this.page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, hidden);
  }

  /** Stops an installed clock where it is. `pauseAt` takes no time in the past, so the date is held still first. */
  async pauseClock() {
    const now = Date.now();
    await this.page.clock.setFixedTime(now);
    await this.page.clock.pauseAt(now);
    await this.page.clock.setSystemTime(now);
  }

  open(route) {
    return this.page.goto(`./#${route}`);
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  press(name) {
    return this.button(name).click();
  }

  /** Both taps land before the answer does. @returns how many requests to `url` they had made by then */
  async doubleTap(name, url) {
    const held = [];
    await this.page.route(url, (route) => held.push(route));
    await this.button(name).dblclick();
    await expect.poll(() => held.length).toBeGreaterThan(0);
    for (const route of held) await route.continue();
    await this.page.unroute(url);
    return held.length;
  }

  follow(name) {
    return this.page.getByRole('link', { name }).first().click();
  }

  choose(name) {
    return this.page.getByRole('radio', { name }).check();
  }

  tick(name, checked = true) {
    return this.page.getByRole('checkbox', { name }).setChecked(checked);
  }

  /** The rows of a list on the front page. */
  rows(heading) {
    return this.page
      .locator('section', { has: this.page.getByRole('heading', { name: heading }) })
      .getByRole('listitem');
  }

  type(label, text) {
    return this.page.getByLabel(label, { exact: true }).fill(text);
  }

  async confirm(name, answer = name) {
    await this.press(name);
    await this.page.getByRole('dialog').getByRole('button', { name: answer }).click();
  }

  reaches(heading) {
    return expect(this.heading).toHaveText(heading);
  }

  reads(text) {
    return expect(
      this.page.locator('header, main, .toasts, dialog').getByText(text).filter({ visible: true }).first(),
    ).toBeVisible();
  }

  audit(name) {
    return audit(this.page, name);
  }

  async register(name) {
    await this.type('Name', name);
    await this.type('Password', PASSWORD);
    await this.press('Create the account');
  }

  async signIn(name, password = PASSWORD) {
    await this.reaches('Sign in');
    await this.type('Name', name);
    await this.type('Password', password);
    await this.press('Sign in');
  }

  /** Opens a part of the account page. @returns it */
  async unfold(title) {
    const part = this.page.locator('details', { has: this.page.locator('summary', { hasText: title }) });
    await part.locator('summary').click();
    await part.locator('div > *').first().waitFor({ state: 'attached' });
    return part;
  }

  token() {
    return this.page.evaluate(() => JSON.parse(localStorage.getItem('deepsix.token')));
  }

  async ready() {
    await this.reaches(/place your fleet/i);
    await this.press('Ready');
  }

  square(at, grid = 'Enemy waters') {
    return this.page.locator(`[role=grid][aria-label="${grid}"] [data-at="${at}"]`);
  }

  /** The accessible name of every square of a grid, by square. */
  async chart(grid = 'Enemy waters') {
    const cells = this.page.locator(`[role=grid][aria-label="${grid}"] [data-at]`);
    await cells.first().waitFor();
    return Object.fromEntries(await cells.evaluateAll((all) => all.map((cell) => [cell.dataset.at, cell.ariaLabel])));
  }

  async squares(grid, pattern) {
    return Object.entries(await this.chart(grid)).flatMap(([at, name]) => (pattern.test(name) ? [at] : []));
  }

  /** Fires one cannon shot, and waits for its answer. */
  async shoot(at) {
    await this.page.locator('.armed').waitFor();
    await this.square(at).click();
    await expect(this.square(at)).toHaveAttribute('aria-label', /miss|hit|sunk|exploded/);
  }

  /** Picks and fires on a 10×10 grid. Bare mouse clicks are cheap, so a loaded machine keeps within the battle's clock. */
  async volley(targets) {
    const sea = await this.page.locator('.armed .sea').boundingBox();
    const side = sea.width / 10;
    for (const { x, y } of targets.map(pointOf)) {
      await this.page.mouse.click(sea.x + (x + 0.5) * side, sea.y + (y + 0.5) * side);
    }
    await this.press('Fire');
  }

  /** The squares of the own fleet that the enemy could strike for certain to miss. */
  water() {
    return this.squares('Your fleet', /open$/);
  }

  ships() {
    return this.squares('Your fleet', SHIP);
  }
}

/** Two visitors in a private battle, before placement. The host opens under a `preset`, and the rest of the options are theirs too. */
export async function meet(visit, { preset, untimed, ...options } = {}) {
  const host = await visit(preset ? '/setup/friend' : '/', options);
  if (preset) {
    await host.choose(preset);
    if (untimed) await host.choose('None');
    await host.choose(/^Me$/);
  }
  await host.press(preset ? 'Create the invitation' : 'Invite a friend');
  const friend = await visit();
  await friend.type('Invitation code', (await host.page.locator('.code').textContent()).toLowerCase());
  await friend.press('Join');
  await friend.press('Join the battle');
  for (const player of [host, friend]) await player.reaches('Place your fleet');
  return [host, friend];
}

/** A new account, on the front page. */
export async function newAccount(visit, name, options) {
  const player = await visit('/register', options);
  await player.register(name);
  await player.reaches(/Hide your fleet/);
  return player;
}

export async function twoAccounts(visit, options) {
  return [await newAccount(visit, 'Anna', options), await newAccount(visit, 'Boris')];
}

/** Sends a live challenge under the default rules, and leaves the challenger on the other's profile. */
export async function challenge(challenger, name) {
  await challenger.open(`/setup/challenge/${name}`);
  await challenger.press('Send the challenge');
  await challenger.reads(`You have challenged ${name}`);
  await challenger.reaches(name);
}

/** Records what is shown, in place of the desktop that a headless browser lacks. */
export function recordNotifications({ page }) {
  return page.evaluateHandle(async () => {
    // The headless shell says `denied` here, whatever the test has granted.
    const { state } = await navigator.permissions.query({ name: 'notifications' });
    Object.defineProperty(Notification, 'permission', { value: state, configurable: true });
    const titles = [];
    ServiceWorkerRegistration.prototype.showNotification = async (title) => void titles.push(title);
    return titles;
  });
}

/** Readies both, and returns them with the opener first. */
export async function engage(pair) {
  for (const player of pair) await player.ready();
  await pair[0].reaches(/Your turn|is aiming/);
  return (await pair[0].heading.textContent()) === 'Your turn' ? pair : pair.toReversed();
}
