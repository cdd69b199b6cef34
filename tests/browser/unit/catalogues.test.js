import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { SHOT_RULES, shotRuleHint } from '../../../crates/server/web/game/words.js';
import { inTime } from '../../../crates/server/web/i18n/messages.js';
import { Refusal } from '../../../crates/server/web/net/refusal.js';
import { CATALOGUES, speak } from '../support/catalogues.js';

const { en, ...translations } = CATALOGUES;
const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
const { $defs: schema } = JSON.parse(read('schemas/protocol.schema.json'));

const formsOf = (message) => (typeof message === 'string' ? [message] : Object.values(message));
const placeholdersOf = (text) => [...new Set(text.match(/\{\w+\}/g))].sort();

test('every language has every message, with the same placeholders', () => {
  for (const [language, catalogue] of Object.entries(translations)) {
    assert.deepEqual(Object.keys(catalogue).sort(), Object.keys(en).sort(), language);
    for (const [key, message] of Object.entries(catalogue)) {
      for (const form of formsOf(message)) {
        assert.deepEqual(placeholdersOf(form), placeholdersOf(formsOf(en[key])[0]), `${language}: ${key}`);
      }
    }
  }
});

test('a plural message has each form that its language uses for whole numbers', () => {
  for (const [language, catalogue] of Object.entries(CATALOGUES)) {
    const rules = new Intl.PluralRules(language);
    const needed = [...new Set(Array.from({ length: 200 }, (_, count) => rules.select(count)))].sort();
    for (const [key, message] of Object.entries(catalogue)) {
      if (typeof message !== 'string') assert.deepEqual(Object.keys(message).sort(), needed, `${language}: ${key}`);
    }
  }
});

test('no Russian message is left in English', () => {
  const KEPT = /\{\w+\}|Deepsix|Safari|iPhone|UTC|Tab|Enter|\b[A-Z]\b/g;
  const english = Object.entries(CATALOGUES.ru).filter(([, message]) =>
    formsOf(message).some((form) => /[a-z]/i.test(form.replace(KEPT, ''))),
  );
  assert.deepEqual(english, []);
});

test("no message uses the protocol's words", () => {
  const jargon = Object.entries(en).filter(([, message]) =>
    formsOf(message).some((form) =>
      /`|\w_\w|\b(token|socket|seat|seq|step|ruleset|match(es)?$)\b/i.test(form.replace(/\{\w+\}/g, '')),
    ),
  );
  assert.deepEqual(jargon, []);
});

test("each of the server's words has a message", () => {
  const prefixes = {
    ErrorCode: 'fault',
    Mode: 'mode',
    Level: 'level',
    AbortCause: 'abort',
    Phrase: 'phrase',
    Preset: 'preset',
    Weapon: 'story.shot',
    Scoring: 'stakes.weekly',
    UnratedCause: 'stakes',
  };
  for (const [name, prefix] of Object.entries(prefixes)) {
    assert.deepEqual(
      schema[name].enum.filter((word) => !en[`${prefix}.${word}`]),
      [],
      name,
    );
  }
  assert.deepEqual(SHOT_RULES.toSorted(), schema.ShotRule.enum.toSorted());
  speak('en');
  for (const rule of SHOT_RULES) assert.match(shotRuleHint(rule), /shot/);
});

test("each fault's message is for a code or a reason that exists", () => {
  const OWN = [
    'retry',
    'unknown',
    'unreachable',
    'no_such_page',
    'you_blocked',
    'opponent_unavailable',
    'player_unavailable',
    'claim_in_days',
    'registered_earlier',
    'wrong_password',
    'provider_declined',
  ];
  const known = [...schema.ErrorCode.enum, ...schema.FaultReason.enum, ...OWN].map((word) => `fault.${word}`);
  assert.deepEqual(
    Object.keys(en).filter((key) => key.startsWith('fault.') && !known.includes(key)),
    [],
  );
});

test('each built-in stage and twist has its messages, and their English is that of the modes file', () => {
  const entries = [...read('config/modes.toml').matchAll(/^\[\[(stage|twist)s\]\]\nname = "(.*)"\n(\w+) = "(.*)"/gm)];
  assert.equal(entries.length * 2, Object.keys(en).filter((key) => /^(stage|twist)\./.test(key)).length);
  for (const [, kind, name, field, text] of entries) {
    const key = `${kind}.${name.toLowerCase().replaceAll(' ', '_')}`;
    assert.deepEqual([en[key], en[`${key}.${field}`]], [name, text]);
  }
});

test('Russian counts, numbers and waits take their right forms', () => {
  const t = speak('ru');
  assert.deepEqual(
    [1, 3, 11, 21, 12_345].map((count) => t('profile.battles', { count })),
    ['1 бой', '3 боя', '11 боёв', '21 бой', '12\u00a0345 боёв'],
  );
  assert.deepEqual([1000, 22_000, 300_000].map(inTime), ['через 1 секунду', 'через 22 секунды', 'через 5 минут']);
});

test('a fault is worded by its reason, or else its code, and never by the server', () => {
  speak('en');
  const worded = (fault) => new Refusal({ message: 'from the server', ...fault }).message;
  assert.equal(worded({ code: 'locked', reason: 'stage_locked', params: { needs: 2 } }), 'Win stage 2 first.');
  assert.equal(
    worded({ code: 'rate_limited', reason: 'newer', retry_after_ms: 1500 }),
    'That is too much at once. Try again in 2 seconds.',
  );
  assert.equal(worded({ code: 'newer' }), en['fault.unknown']);
});

test('a ban is worded with its end and its reason', () => {
  speak('en');
  const worded = (params) => new Refusal({ code: 'banned', reason: 'banned', params }).message;
  assert.equal(worded(), 'This account is banned. The ban has no end date.');
  assert.match(worded({ reason: 'Spam', until: Date.UTC(2031, 5, 15) }), /ends on Jun 1\d, 2031.*\. The reason: Spam$/);
});

test("a player's name is never read as a placeholder or a pattern", () => {
  assert.equal(speak('en')('replay.title', { one: '{other}', other: '$&' }), '{other} against $&');
});
