import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { Rank } from '../../../crates/server/web/console/ranks.js';
import { CATALOGUES, readCatalogue } from '../support/catalogues.js';

const PAGE = new URL('../../../crates/server/web/', import.meta.url);

const ROLES = { admin: 'admin', otherAdmin: 'admin', moderator: 'moderator', otherModerator: 'moderator' };
const STAFF = Object.entries(ROLES).map(([id, role]) => ({ player: { id }, role }));
const rankOf = (id) => new Rank(id, ROLES[id], STAFF);

test('each role acts only on those below it', () => {
  const below = (id) => [...Object.keys(ROLES), 'player'].filter((other) => rankOf(id).mayActOn({ id: other }));
  assert.deepEqual(below('moderator'), ['player']);
  assert.deepEqual(below('admin'), ['moderator', 'otherModerator', 'player']);
});

test('a battle is aborted only by one who outranks both its players', () => {
  const mayAbort = (id, opponent) => rankOf(id).mayAbort({ players: [{ id: 'player' }, { id: opponent }] });
  assert.ok(mayAbort('moderator', 'stranger') && mayAbort('admin', 'moderator'));
  assert.ok(!mayAbort('moderator', 'moderator') && !mayAbort('moderator', 'admin') && !mayAbort('admin', 'admin'));
});

test('only an admin closes a report of their own battle, or about the staff', () => {
  const mayClose = (id, about, match) => rankOf(id).mayClose({ player: { id: about }, reporter: { id }, match });
  assert.ok(mayClose('moderator', 'player') && mayClose('admin', 'player', 'battle') && mayClose('admin', 'admin'));
  assert.ok(!mayClose('moderator', 'player', 'battle') && !mayClose('moderator', 'otherModerator'));
});

test("each of the server's words for the console has a message", () => {
  const { schemas } = JSON.parse(readFileSync(new URL('../../../schemas/openapi.json', PAGE), 'utf8')).components;
  const prefixes = {
    LogAction: 'logged',
    LogSource: 'via',
    ReportOutcome: 'outcome',
    Role: 'role',
    BoostingSign: 'sign',
  };
  const keys = Object.entries(prefixes).flatMap(([name, prefix]) =>
    schemas[name].enum.map((word) => `console.${prefix}.${word}`),
  );
  assert.deepEqual(
    keys.filter((key) => !CATALOGUES.en[key]),
    [],
  );
});

test("the console's words are in its own catalogues, and only it uses them", () => {
  const isConsoles = (key) => key.startsWith('console.');
  for (const language of Object.keys(CATALOGUES)) {
    assert.ok(Object.keys(readCatalogue('console/i18n', language)).every(isConsoles), language);
    assert.ok(!Object.keys(readCatalogue('i18n', language)).some(isConsoles), language);
  }
  const users = readdirSync(PAGE, { recursive: true }).filter(
    (path) => /^(?!console).*\.js$/.test(path) && /['`]console\./.test(readFileSync(new URL(path, PAGE), 'utf8')),
  );
  assert.deepEqual(users, []);
});
