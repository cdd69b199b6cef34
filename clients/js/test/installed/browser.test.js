import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { chromium } from '@playwright/test';
import config from '../../../../tests/browser/playwright.config.js';
import { listenOnLoopback } from '../../../../tests/browser/support/loopback.js';
import { PACKAGE, SKIRMISH, serve } from './support.js';

async function serveModule({ url }, response) {
  if (!url.endsWith('.js')) return response.setHeader('Content-Type', 'text/html').end();
  response.setHeader('Content-Type', 'text/javascript').end(await readFile(join(PACKAGE, url)));
}

test('in Chromium, unbundled and from another origin, a bot plays the computer', async (context) => {
  const { url } = await serve(context);
  const site = await listenOnLoopback(createServer(serveModule));
  context.after(site.close);
  const browser = await chromium.launch(config.use.launchOptions);
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.origin);

  const outcome = await page.evaluate(
    async ({ url, rules }) => {
      const { Api, Bot, Session } = await import('/dist/index.js');
      const api = new Api(url);
      await api.guest();
      const session = await Session.open(api);
      const { match } = await session.botStart({ level: 'easy', rules });
      await new Bot(api, ({ enemy }) => enemy.open[0]).play();
      const { ended, seals } = await session.until(() => session.view(match).ended && session.view(match));
      return [ended.reason, seals];
    },
    { url, rules: SKIRMISH },
  );
  assert.deepEqual(outcome, ['sunk', true]);
});
