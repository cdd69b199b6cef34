import { test as base, expect } from '@playwright/test';
import { PLAIN_HOST, Server } from './server.js';
import { Visitor } from './visitor.js';

export { expect };

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** A test doesn't tap by mistake, so only the tests of tapping wait after each change of screen. */
function neverSettle() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(':root { --settle: 0ms; --settle-secret: 0ms }');
  document.adoptedStyleSheets.push(sheet);
}

export const test = base.extend({
  /** The server's flags, with paths from this folder. A test is quicker than any person, hence the default. */
  flags: ['--no-rate-limits', { option: true }],

  /** The server's settings, in TOML. */
  settings: ['', { option: true }],

  server: async ({ flags, settings }, use) => {
    const server = new Server(flags.split(' ').filter(Boolean), settings);
    try {
      await server.start();
      await use(server);
    } finally {
      await server.dispose();
    }
  },

  /** Where visitors find the page. */
  address: ({ server }, use) => use(`${server.url}/`),

  /** Opens the page in a browser profile of its own. The test fails if the page logs an error that it did not expect. */
  visit: async ({ browser, address }, use) => {
    const visitors = [];
    await use(async (route = '/', { paced = false, settling = false, plainHttp = false, ...device } = {}) => {
      const baseURL = plainHttp ? address.replace('127.0.0.1', PLAIN_HOST) : address;
      const { origin } = new URL(baseURL);
      const localStorage = [{ name: 'deepsix.preferences', value: JSON.stringify({ paced }) }];
      const context = await browser.newContext({
        baseURL,
        viewport: { width: 1280, height: 800 },
        locale: 'en-US',
        reducedMotion: 'reduce',
        permissions: ['clipboard-read', 'clipboard-write'],
        storageState: { cookies: [], origins: [{ origin, localStorage }] },
        ...device,
      });
      if (!settling) await context.addInitScript(neverSettle);
      const visitor = new Visitor(await context.newPage());
      visitors.push(visitor);
      await visitor.open(route);
      return visitor;
    });
    for (const { page } of visitors) await page.context().close();
    expect(visitors.flatMap((visitor) => visitor.unexpectedErrors())).toEqual([]);
  },
});
