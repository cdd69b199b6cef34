/** @import { Command, Rules, Ruleset } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { get } from '../net/api.js';
import { load, save } from '../net/storage.js';
import { choice, form } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { begin } from '../ui/play.js';
import { preferences } from '../ui/preferences.js';
import { rulesEditor } from '../ui/rules-editor.js';
import { levelChoice } from './home.js';

/**
 * @typedef {object} Kind
 * @property {string} title
 * @property {string} start the button's label
 * @property {[string, string]} [openers] the two seats' names, where the player chooses who opens
 * @property {(rules: Rules, first: number | undefined) => Command} command
 */

/** @type {Record<string, Kind>} */
const KINDS = {
  computer: {
    title: 'Play the computer',
    start: 'Start the battle',
    command: (rules) => ({ type: 'bot_start', level: preferences.level, rules }),
  },
  friend: {
    title: 'Invite a friend',
    start: 'Create the invitation',
    openers: ['Me', 'My friend'],
    command: (rules, first) => ({ type: 'room_create', rules, first }),
  },
  local: {
    title: 'Pass-and-play',
    start: 'Start the battle',
    openers: ['Player 1', 'Player 2'],
    command: (rules, first) => ({ type: 'local_start', rules, first }),
  },
};

/** @type {Screen} */
export async function setupScreen([name = '']) {
  if (!Object.hasOwn(KINDS, name)) throw new Error('There is no such kind of battle.');
  const { title, start, openers, command } = KINDS[name];
  /** @type {{ rulesets: Ruleset[] }} */
  const { rulesets } = await get('/rulesets');
  let rules = load(`rules.${name}`, rulesets[0].rules);
  /** @type {number | undefined} */
  let first;
  const editor = rulesEditor(rulesets, rules, (edited) => save(`rules.${name}`, (rules = edited)));
  const opponent = openers
    ? choice(
        'Who opens',
        [
          [first, 'Coin toss'],
          [0, openers[0]],
          [1, openers[1]],
        ],
        first,
        (seat) => (first = seat),
      )
    : levelChoice();
  return h(
    'section',
    { class: 'card stack setup' },
    h('h1', {}, title),
    form(start, () => begin(command(rules, first)), editor, opponent),
  );
}
