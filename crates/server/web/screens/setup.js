/** @import { MessageKey } from '../i18n/messages.js' */
/** @import { Command, Rules, Ruleset } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { noSuchPage } from '../net/refusal.js';
import { device } from '../net/storage.js';
import { choice, form } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { begin } from '../ui/play.js';
import { preferences } from '../ui/preferences.js';
import { refreshWithPreferences } from '../ui/router.js';
import { rulesEditor } from '../ui/rules-editor.js';
import { levelChoice } from './home.js';

/**
 * @typedef {object} Kind
 * @property {MessageKey} title
 * @property {MessageKey} start the button's label
 * @property {() => string[]} [openers] the two seats' names, where the player chooses who opens
 * @property {(rules: Rules, first: number | undefined) => Command} command
 */

/** @type {Record<string, Kind>} */
const KINDS = {
  computer: {
    title: 'setup.computer',
    start: 'setup.start',
    command: (rules) => ({ type: 'bot_start', level: preferences.level, rules }),
  },
  friend: {
    title: 'setup.friend',
    start: 'setup.invite',
    openers: () => [t('setup.me'), t('setup.my_friend')],
    command: (rules, first) => ({ type: 'room_create', rules, first }),
  },
  local: {
    title: 'mode.local',
    start: 'setup.start',
    openers: () => [1, 2].map((number) => t('player.numbered', { number })),
    command: (rules, first) => ({ type: 'local_start', rules, first }),
  },
};

/** @type {Screen} */
export async function setupScreen([name = ''], signal) {
  refreshWithPreferences(signal);
  if (!Object.hasOwn(KINDS, name)) throw noSuchPage();
  const { title, start, openers, command } = KINDS[name];
  /** @type {{ rulesets: Ruleset[] }} */
  const { rulesets } = await get('/rulesets');
  let rules = device.load(`rules.${name}`, rulesets[0].rules);
  let first = device.load(`first.${name}`, /** @type {number | undefined} */ (undefined));
  const editor = rulesEditor(rulesets, rules, (edited) => device.save(`rules.${name}`, (rules = edited)));
  const opponent = openers
    ? choice(
        t('setup.opener'),
        [
          [undefined, t('setup.toss')],
          [0, openers()[0]],
          [1, openers()[1]],
        ],
        first,
        (seat) => device.save(`first.${name}`, (first = seat) ?? null),
      )
    : levelChoice();
  return h(
    'section',
    { class: 'card stack setup' },
    h('h1', {}, t(title)),
    form(t(start), () => begin(command(rules, first)), editor, opponent),
  );
}
