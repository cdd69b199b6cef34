// The form that makes a tournament.
/** @import { Rules, Ruleset, Tournament } from '../../types.js' */
/** @import { Screen } from '../../ui/router.js' */
import { rulesInBrief, tournamentRoute } from '../../game/words.js';
import { number, t } from '../../i18n/messages.js';
import { get, request } from '../../net/api.js';
import { refusedWith } from '../../net/refusal.js';
import { checkRole, ownRole } from '../../net/role.js';
import { currentPlayer } from '../../net/session.js';
import { untilSiteKnown } from '../../net/site.js';
import { serverNow } from '../../net/socket.js';
import { actions, blamedFor, choice, field, form } from '../../ui/controls.js';
import { h, setText } from '../../ui/dom.js';
import { redirect } from '../../ui/router.js';
import { rulesEditor } from '../../ui/rules-editor.js';
import { accountLinks, nameField, staffToggles } from '../parts.js';

const MINUTE_MS = 60_000;
const DEFAULT_TIMER = 30;
const MINUTES = { value: 60, min: 1, max: 720 };
const FORMATS = /** @type {const} */ (['arena', 'knockout']);
const BEST_OF = [1, 3, 5];

/** @typedef {{ format: Tournament['format'], best_of: number, rules: Rules, listed: boolean, rated: boolean }} Choices */

/** @type {Screen} */
export async function createScreen(_, signal) {
  const [player] = await Promise.all([currentPlayer(), untilSiteKnown()]);
  const title = h('h1', {}, t('tournaments.hold'));
  if (player?.guest !== false) {
    const why = h('p', {}, t('tournaments.hold.needs_account'));
    return h('section', { class: 'card narrow centred stack' }, title, why, actions(accountLinks()));
  }
  const [{ rulesets }] = await Promise.all([
    /** @type {Promise<{ rulesets: Ruleset[] }>} */ (get('/rulesets')),
    checkRole(),
  ]);
  const presets = rulesets.map(({ name, rules }) => ({
    name,
    rules: { ...rules, timer: rules.timer ?? DEFAULT_TIMER },
  }));
  /** @type {Choices} */
  const choices = { format: 'arena', best_of: 1, rules: presets[0].rules, listed: false, rated: false };
  const rules = rulesPart(presets, choices);

  /** @param {(name: string) => string} value */
  async function submit(value) {
    const { best_of: bestOf, ...common } = choices;
    const length = choices.format === 'arena' ? { minutes: Number(value('minutes')) } : { best_of: bestOf };
    const body = { ...common, ...length, name: value('name').trim(), starts: new Date(value('starts')).getTime() };
    /** @type {{ tournament: Tournament }} */
    const { tournament } = await request('POST', '/tournaments', body).catch((error) => {
      // The fault is shown beside the fleet, which may be folded away.
      if (refusedWith(error, 'bad_rules') && error.reason !== 'not_a_ranked_set') rules.open = true;
      throw error;
    });
    if (!signal.aborted) redirect(tournamentRoute(tournament.id));
  }
  const staff = ownRole() && staffToggles(choices, true);
  return h(
    'section',
    { class: 'tournament card stack setup' },
    title,
    form(t('tournaments.hold.action'), submit, nameField(), formatPart(choices), startField(), rules, staff),
  );
}

/** The format, and the length that goes with it. @param {Choices} choices */
function formatPart(choices) {
  const hint = h('small', { class: 'muted' });
  const input = h('input', { type: 'number', name: 'minutes', required: true, ...MINUTES });
  const minutes = blamedFor(['bad_minutes'], field(t('tournament.make.minutes'), input));
  const bestOf = choice(
    t('tournament.make.best_of'),
    BEST_OF.map((count) => [count, number(count)]),
    choices.best_of,
    (count) => (choices.best_of = count),
  );
  /** @param {Choices['format']} format */
  function choose(format) {
    choices.format = format;
    setText(hint, t(`tournament.make.${format}`));
    // A field that is only hidden would still hold up the form.
    minutes.hidden = input.disabled = format !== 'arena';
    bestOf.hidden = format === 'arena';
  }
  choose(choices.format);
  const formats = choice(
    t('tournament.make.format'),
    FORMATS.map((format) => [format, t(`format.${format}`)]),
    choices.format,
    choose,
  );
  return [h('div', {}, formats, hint), minutes, bestOf];
}

/** It begins at a round quarter of an hour, at least ten minutes away. */
function startField() {
  const quarter = 15 * MINUTE_MS;
  const time = new Date(Math.ceil((serverNow() + 10 * MINUTE_MS) / quarter) * quarter);
  // The input takes local time, and `toISOString` gives UTC.
  const value = new Date(time.getTime() - time.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
  const input = h('input', { type: 'datetime-local', name: 'starts', required: true, value, max: '9999-12-31T23:59' });
  return blamedFor(['bad_start'], field(t('tournament.make.starts'), input, t('tournament.make.starts.hint')));
}

/** @param {Ruleset[]} presets @param {Choices} choices */
function rulesPart(presets, choices) {
  const summary = h('summary');
  /** @param {Rules} rules */
  function choose(rules) {
    choices.rules = rules;
    setText(summary, t('tournament.make.rules', { rules: rulesInBrief({ rules }) }));
  }
  const editor = rulesEditor(presets, choices.rules, choose, { needsTimer: true });
  /** @type {HTMLDetailsElement} */
  const element = h('details', {}, summary, h('div', { class: 'stack' }, editor));
  // The browser can't point at a field that is folded away.
  element.addEventListener('invalid', () => (element.open = true), true);
  return element;
}
