/** @import { Player } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { playerName } from '../game/words.js';
import { LANGUAGES } from '../i18n/languages.js';
import { t } from '../i18n/messages.js';
import { get, request, storedToken } from '../net/api.js';
import { blockedPlayers, setBlocked } from '../net/blocks.js';
import { ensurePlayer } from '../net/session.js';
import { actions, button, choice, field, toggle } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { pagedTable, playerLink } from '../ui/lists.js';
import { messageOf, showError } from '../ui/notices.js';
import { allowNotifications, canNotify, notifies } from '../ui/notifications.js';
import { prefer, preferences, usesRussianLetters } from '../ui/preferences.js';
import { refreshWithPreferences } from '../ui/router.js';
import { settle } from '../ui/settle.js';

const THEMES = /** @type {const} */ (['auto', 'light', 'dark']);
const CHALLENGERS = /** @type {const} */ (['anyone', 'accounts', 'following', 'nobody']);

/** @type {Screen} */
export function settingsScreen(_, signal) {
  refreshWithPreferences(signal);
  const { language, theme } = preferences;
  /** @type {[string, HTMLElement][]} */
  const languages = Object.entries(LANGUAGES).map(([lang, name]) => [lang, h('span', { lang }, name)]);
  return h(
    'section',
    { class: 'card narrow stack' },
    h('h1', {}, t('settings.title')),
    choice(t('settings.language'), [['auto', t('settings.language.auto')], ...languages], language, (chosen) =>
      prefer({ language: chosen }),
    ),
    choice(
      t('settings.theme'),
      THEMES.map((name) => [name, t(`settings.theme.${name}`)]),
      theme,
      (chosen) => prefer({ theme: chosen }),
    ),
    preference('sound'),
    notifications(),
    preference('phrases'),
    preference('paced'),
    preference('russianLetters', usesRussianLetters()),
    h('h2', {}, t('settings.others')),
    otherPlayers(),
  );
}

/** @param {'sound' | 'phrases' | 'paced' | 'russianLetters'} name @param {boolean} [on] */
function preference(name, on = Boolean(preferences[name])) {
  return toggle(t(`settings.${name}`), t(`settings.${name}.hint`), on, (chosen) => prefer({ [name]: chosen }));
}

function notifications() {
  if (!canNotify()) return h('p', { class: 'muted' }, t('settings.notify.unsupported'));
  const problem = h('p', { class: 'problem', role: 'alert' });
  const control = toggle(t('settings.notify'), t('settings.notify.hint'), notifies(), async (wanted) => {
    const notify = wanted && (await allowNotifications().catch(() => false));
    prefer({ notify });
    /** @type {HTMLInputElement} */ (control.querySelector('input')).checked = notify;
    fill(problem, wanted && !notify && t('settings.notify.refused'));
  });
  return [control, problem];
}

async function challengerChoice() {
  /** @type {{ challenges: string }} */
  let { challenges } = storedToken() ? await get('/me/preferences') : { challenges: CHALLENGERS[0] };
  const options = CHALLENGERS.map((value) =>
    h('option', { value, selected: value === challenges }, t(`settings.challenges.${value}`)),
  );
  async function save() {
    const wanted = select.value;
    try {
      await ensurePlayer();
      await request('PUT', '/me/preferences', { challenges: wanted });
      challenges = wanted;
    } catch (error) {
      select.value = challenges;
      showError(error);
    }
  }
  // One at a time, so that the last choice wins.
  let saving = Promise.resolve();
  const select = h('select', { onchange: () => (saving = saving.then(save)) }, options);
  return field(t('settings.challenges'), select);
}

/** It alone needs the server, so the rest doesn't wait for it. */
function otherPlayers() {
  const element = h('div', { class: 'stack' }, h('p', { class: 'loading' }, t('app.loading')));
  /** @param {Player} player */
  function unblockButton(player) {
    async function unblock() {
      await setBlocked(player.id, false);
      await show();
      settle();
    }
    return button(t('block.undo'), unblock, { 'aria-label': t('block.undo_named', { name: playerName(player) }) });
  }
  async function show() {
    const table = pagedTable({
      columns: [t('settings.blocked'), t('column.action')],
      empty: t('settings.blocked.empty'),
      load: async () => ({ players: await blockedPlayers(), next: null }),
      rows: ({ players }) => players.map((player) => [playerLink(player), unblockButton(player)]),
    });
    const failure = (/** @type {unknown} */ error) => [
      h('p', { class: 'empty' }, messageOf(error)),
      actions(button(t('action.try_again'), show)),
    ];
    fill(element, await Promise.all([challengerChoice(), table]).catch(failure));
  }
  show();
  return element;
}
