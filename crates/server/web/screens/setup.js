/** @import { Player, Profile, Rules, Ruleset } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { playerName } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { noSuchPage } from '../net/refusal.js';
import { ensurePlayer } from '../net/session.js';
import { sendOnce } from '../net/socket.js';
import { device } from '../net/storage.js';
import { sendChallenge } from '../ui/challenges.js';
import { choice, form, toggle } from '../ui/controls.js';
import { h, setText } from '../ui/dom.js';
import { profileRoute } from '../ui/lists.js';
import { toast } from '../ui/notices.js';
import { begin } from '../ui/play.js';
import { preferences } from '../ui/preferences.js';
import { currentRoute, go, redirect, refreshWithPreferences } from '../ui/router.js';
import { rulesEditor } from '../ui/rules-editor.js';
import { levelChoice } from './home.js';

const DAYS = [1, 3, 7];

/** @typedef {{ rules: Rules, first?: number, days?: number, listed?: boolean }} Choices */
/** @typedef {(changes: Partial<Choices>) => void} Choose */

/**
 * @typedef {object} Kind
 * @property {string} title
 * @property {string} action the button's label
 * @property {boolean} [offersDays]
 * @property {(choices: Choices, choose: Choose) => HTMLElement[]} [extras] the controls under the rules
 * @property {(choices: Choices) => Promise<unknown>} start
 */

/** @type {Record<string, (name: string) => Kind | Promise<Kind>>} */
const KINDS = {
  computer: () => ({
    title: t('setup.computer'),
    action: t('setup.start'),
    extras: () => [levelChoice()],
    start: ({ rules }) => begin({ type: 'bot_start', level: preferences.level, rules }),
  }),
  friend: () => ({
    title: t('setup.friend'),
    action: t('setup.invite'),
    offersDays: true,
    extras: (choices, choose) => [
      openerChoice([t('setup.me'), t('setup.my_friend')], choices, choose),
      toggle(t('setup.listed'), t('setup.listed.hint'), Boolean(choices.listed), (listed) => choose({ listed })),
    ],
    start: openRoom,
  }),
  local: () => ({
    title: t('mode.local'),
    action: t('setup.start'),
    extras: (choices, choose) => [
      openerChoice([t('player.numbered', { number: 1 }), t('player.numbered', { number: 2 })], choices, choose),
    ],
    start: ({ rules, first }) => begin({ type: 'local_start', rules, first }),
  }),
  async challenge(name) {
    /** @type {Profile} */
    const { player } = await get(`/players/${encodeURIComponent(name)}`);
    return {
      title: t('challenge.title', { name: playerName(player) }),
      action: t('challenge.send'),
      offersDays: true,
      start: (choices) => challenge(player, choices),
    };
  },
};

/** @type {Screen} */
export async function setupScreen([name = '', opponent], signal) {
  refreshWithPreferences(signal);
  if (!Object.hasOwn(KINDS, name) || (name === 'challenge' && !opponent)) throw noSuchPage();
  const [{ title, action, offersDays, extras, start }, { rulesets }] = await Promise.all([
    KINDS[name](opponent),
    /** @type {Promise<{ rulesets: Ruleset[] }>} */ (get('/rulesets')),
  ]);
  // Listing is not remembered: an invitation meant for a friend must not go to a stranger by habit.
  /** @type {Choices} */
  const choices = {
    rules: device.load(`rules.${name}`, rulesets[0].rules),
    first: device.load(`first.${name}`, undefined),
    days: device.load(`days.${name}`, undefined),
  };
  const element = h('section', { class: 'card stack setup' }, h('h1', {}, title));
  /** @type {Choose} */
  function choose(changes) {
    Object.assign(choices, changes);
    for (const key of /** @type {const} */ (['rules', 'first', 'days']))
      device.save(`${key}.${name}`, choices[key] ?? null);
    element.classList.toggle('of-days', Boolean(choices.days));
  }
  const editor = rulesEditor(rulesets, choices.rules, (rules) => choose({ rules }));
  element.append(
    form(action, () => start(choices), offersDays && paceChoice(choices, choose), editor, extras?.(choices, choose)),
  );
  return element;
}

/** @param {string[]} seats their names @param {Choices} choices @param {Choose} choose */
function openerChoice(seats, choices, choose) {
  /** @type {[number | undefined, string][]} */
  const options = [
    [undefined, t('setup.toss')],
    [0, seats[0]],
    [1, seats[1]],
  ];
  return choice(t('setup.opener'), options, choices.first, (first) => choose({ first }));
}

/** @param {Choices} choices @param {Choose} choose */
function paceChoice(choices, choose) {
  const explain = () => t(choices.days ? 'setup.pace.days_hint' : 'setup.pace.live_hint');
  const hint = h('small', { class: 'muted' }, explain());
  /** @type {[number | undefined, string][]} */
  const options = [[undefined, t('setup.pace.live')]];
  for (const count of DAYS) options.push([count, t('setup.pace.days', { count })]);
  const pace = choice(t('setup.pace'), options, choices.days, (days) => {
    choose({ days });
    setText(hint, explain());
  });
  return h('div', {}, pace, hint);
}

/** @param {Choices} choices */
async function openRoom({ rules, first, days, listed }) {
  if (!days) return begin({ type: 'room_create', rules, first, listed });
  await ensurePlayer();
  // Such a room makes nobody busy, so a second copy would open a second room.
  const { code } = await sendOnce({ type: 'room_create', rules, first, listed, days });
  go(`/invitation/${code}`);
}

/** @param {Player} player @param {Choices} choices */
async function challenge(player, { rules, days }) {
  const here = currentRoute();
  if (!(await sendChallenge(player, rules, days))) return;
  // A live challenge has its banner.
  if (days) toast(t('challenge.sent', { name: playerName(player) }));
  // A quick opponent has opened the battle already.
  if (currentRoute() === here) redirect(profileRoute(player));
}
