import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { INSTALLED, PACKAGE, PASSWORD, deepsix, serve } from './support.js';

test('alone on a fresh server, the example earns a rating from the house', async (context) => {
  const { url } = await serve(context);
  copyFileSync(join(PACKAGE, 'examples/bot.js'), join(INSTALLED, 'bot.js'));
  const options = { cwd: INSTALLED, env: { DEEPSIX_PASSWORD: PASSWORD }, signal: context.signal };
  const { stdout } = await promisify(execFile)(process.execPath, ['bot.js', url, 'ada', 'advanced'], options);

  const api = new deepsix.Api(url);
  const { rating, games } = (await api.profile('ada')).ratings.advanced;
  assert.equal(games, 1);
  assert.match(stdout, new RegExp(`^(won|lost) against .+; rating ${rating}\n$`));
  const replays = [];
  for await (const { match, events } of api.replays('ada')) replays.push(new deepsix.View(match.id, events));
  assert.deepEqual(
    replays.map(({ created, seals }) => [created.mode, seals]),
    [['ranked', true]],
  );
});
