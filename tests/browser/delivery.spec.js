import { CATALOGUES } from './support/catalogues.js';
import { expect, test } from './support/fixtures.js';

const FIRST_LOAD_BUDGET = 150 * 1024;

for (const locale of Object.keys(CATALOGUES)) {
  test(`the first load is small, and all from this server (${locale})`, async ({ visit, server }) => {
    const visitor = await visit('/', { locale });
    // The lobby is fetched after the page has appeared, and is counted all the same.
    await visitor.page.locator('.headcount').waitFor();
    const files = await visitor.page.evaluate(async () => {
      await document.fonts.load('700 1em "Roboto Slab"', document.querySelector('h1').textContent);
      const entries = ['navigation', 'resource'].flatMap((type) => performance.getEntriesByType(type));
      return entries.map(({ name, encodedBodySize }) => ({ name, encodedBodySize }));
    });
    expect(files.filter(({ name }) => !name.startsWith(`${server.url}/`))).toEqual([]);
    const bytes = files.reduce((sum, file) => sum + file.encodedBodySize, 0);
    console.log(`First load (${locale}): ${files.length} files, ${(bytes / 1024).toFixed(1)} KiB`);
    expect(bytes).toBeGreaterThan(0);
    expect(bytes).toBeLessThan(FIRST_LOAD_BUDGET);
  });
}

test('the policy refuses inline script', async ({ visit }) => {
  const visitor = await visit();
  visitor.expectError(/Content Security Policy/);
  const ran = await visitor.page.evaluate(() => {
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    return 'ran' in window;
  });
  expect(ran).toBe(false);
});

test('a cached file is used only once the server has confirmed its edition', async ({ server }) => {
  for (const path of ['/', '/main.js', '/styles/base.css']) {
    const { headers } = await fetch(server.url + path);
    expect(headers.get('Cache-Control')).toBe('no-cache');
    const statusWith = async (tag) => (await fetch(server.url + path, { headers: { 'If-None-Match': tag } })).status;
    expect([await statusWith(headers.get('ETag')), await statusWith('W/"older"')]).toEqual([304, 200]);
  }
});

test('a tab left open across an upgrade reloads into its battle', async ({ visit, server }) => {
  const player = await visit();
  player.expectOutage();
  const checked = player.page.waitForResponse(`${server.url}/`);
  await player.press('Play the computer');
  await checked;
  await player.ready();
  await player.reaches('Your turn');
  const edition = player.page.locator('meta[name=edition]');
  await expect(edition).toHaveAttribute('content', /^[0-9a-f]{16}$/);

  await server.stop();
  await edition.evaluate((meta) => (meta.content = 'older'));
  await server.start();
  await expect(edition).toHaveAttribute('content', /^[0-9a-f]{16}$/);
  await player.shoot('A1');
});
