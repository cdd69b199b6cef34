// A ladder and a Daily with a past. Playing one would take hundreds of battles, so these write to the database.
import { randomUUID } from 'node:crypto';

const DAY_MS = 86_400_000;

const freshId = () => `x'${randomUUID().replaceAll('-', '')}'`;
const named = (name) => `FROM players WHERE name = '${name}'`;

/** An account that nobody can sign in to, unless a visitor has registered the name. */
const account = (name, bot = false) =>
  `INSERT OR IGNORE INTO players (id, name, name_key, password, bot, created, registered, seen)
  VALUES (${freshId()}, '${name}', '${name.toLowerCase()}', '', ${bot}, 0, 0, 0);`;

/** Gives each `{ name, rating, board?, bot? }` 20 wins and 10 losses in Classic. */
export function seedRatings(server, players) {
  const now = Date.now();
  const statements = players.map(({ name, rating, board = 'established', bot }) => {
    const [deviation, settledUntil] = board === 'provisional' ? [200, null] : [60, now + 100 * DAY_MS];
    const updated = board === 'idle' ? now - 40 * DAY_MS : now - 60_000;
    return `${account(name, bot)}
      INSERT OR REPLACE INTO ratings
        (player, ruleset, rating, deviation, volatility, games, wins, updated, settled_until, bot, listed, board)
      SELECT id, 'classic', ${rating}, ${deviation}, 0.06, 30, 20, ${updated}, ${settledUntil}, bot, TRUE, '${board}'
      ${named(name)};`;
  });
  server.sql(statements.join('\n'));
}

/** Players rated 2000, 1999 and so on. */
export const crowd = (size, stem = 'Sailor') =>
  Array.from({ length: size }, (_, index) => ({ name: `${stem}${index + 1}`, rating: 2000 - index }));

/** Gives each `{ name, shots, old }` a win in today's Daily. An old account is from before the day. */
export function seedDailyWins(server, players) {
  const contest = `daily:${new Date().toISOString().slice(0, 10)}`;
  const statements = players.map(
    ({ name, shots, old }, index) => `${account(name)}
      INSERT INTO entries (contest, player, slot, match_id, scores, result, shots, ended, old_account)
      SELECT '${contest}', id, zeroblob(16), ${freshId()}, TRUE, 'won', ${shots}, ${Date.now() + index}, ${old}
      ${named(name)};`,
  );
  server.sql(statements.join('\n'));
}
