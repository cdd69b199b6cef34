import assert from 'node:assert/strict';
import { By, error } from 'selenium-webdriver';
import { PASSWORD } from '../support/visitor.js';

const PATIENCE_MS = 30_000;
const POLL_MS = 50;

const grid = (name) => `[role=grid][aria-label="${name}"]`;

/** A person at the page, in any browser that WebDriver can drive. */
export class Player {
  constructor(name, driver) {
    this.name = name;
    this.driver = driver;
  }

  async open(url) {
    await this.driver.manage().window().setRect({ width: 1280, height: 1000 });
    await this.driver.get(url);
    // WebDriver has no log that both engines keep, so the page collects its own errors from here on.
    await this.driver.executeScript(() => {
      const errors = (window.uncaughtErrors = []);
      addEventListener('error', ({ message, filename, lineno }) => errors.push(`${message} (${filename}:${lineno})`));
      addEventListener('unhandledrejection', ({ reason }) => errors.push(`${reason}\n${reason?.stack}`));
      addEventListener('securitypolicyviolation', (event) => errors.push(`${event.violatedDirective} was violated`));
    });
  }

  async errors() {
    const errors = await this.driver.executeScript(() => window.uncaughtErrors);
    assert.ok(errors, `${this.name}'s page reloaded, and its errors were lost.`);
    return errors;
  }

  /** Waits for a truthy answer. A failure says what the page showed instead. */
  async until(what, condition, patienceMs = PATIENCE_MS) {
    try {
      return await this.driver.wait(condition, patienceMs, undefined, POLL_MS);
    } catch (cause) {
      if (!(cause instanceof error.TimeoutError)) throw cause;
      const [page, errors] = [await this.text('body'), await this.errors()];
      assert.fail([`${this.name} waited in vain for ${what}. The page says:`, page, ...errors].join('\n'));
    }
  }

  /** The text of an element, or null if there is none. */
  text(selector) {
    return this.driver.executeScript((css) => document.querySelector(css)?.innerText ?? null, selector);
  }

  async has(selector) {
    return (await this.text(selector)) !== null;
  }

  reads(selector, pattern, patienceMs) {
    const match = async () => (await this.text(selector))?.match(pattern);
    return this.until(`${pattern} in ${selector}`, match, patienceMs);
  }

  async #find(locator) {
    return this.until(locator, async () => (await this.driver.findElements(locator))[0]);
  }

  async #click(locator) {
    const element = await this.#find(locator);
    // The page ignores a tap that comes too soon after its screen has changed.
    await this.until('the screen to settle', async () => !(await this.has('main[data-settling]')));
    await element.click();
  }

  /** The page disables a button with `aria-disabled`, which WebDriver would click regardless. */
  press(name) {
    return this.#click(By.xpath(`//button[normalize-space()="${name}"][not(@aria-disabled="true")]`));
  }

  async type(label, text) {
    const input = await this.#find(By.xpath(`//input[@id=//label[normalize-space()="${label}"]/@for]`));
    await input.sendKeys(text);
  }

  async searchRanked() {
    await this.press('Play ranked');
    await this.reads('h1', /Ranked play needs a name/);
    await this.type('Name', this.name);
    await this.type('Password', PASSWORD);
    await this.press('Create the account');
  }

  async ready() {
    await this.reads('h1', /place your fleet/i);
    await this.press('Ready');
  }

  /** The squares of a grid whose accessible names match. */
  async squares(name, pattern) {
    const cells = await this.driver.executeScript(
      (css) => [...document.querySelectorAll(css)].map((cell) => [cell.dataset.at, cell.ariaLabel]),
      `${grid(name)} [data-at]`,
    );
    return cells.filter(([, label]) => pattern.test(label)).map(([at]) => at);
  }

  sees(name, at, pattern) {
    return this.until(`${pattern} at ${at} of ${name}`, async () => (await this.squares(name, pattern)).includes(at));
  }

  fire(at) {
    return this.#click(By.css(`.armed ${grid('Enemy waters')} [data-at="${at}"]`));
  }
}
