/** @import { Room } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { icon } from '../art/icons.js';
import { isSimultaneous } from '../game/battle.js';
import { playerName } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { hasBlocked } from '../net/blocks.js';
import { Refusal, refusedWith } from '../net/refusal.js';
import { currentPlayer } from '../net/session.js';
import { actions, link, primary } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { rulesSummary } from '../ui/lists.js';
import { begin } from '../ui/play.js';
import { currentRoute, go, redirect, refresh, trimLink } from '../ui/router.js';

const CARD = { class: 'card narrow centred stack curtain' };

/** @type {Screen} */
export async function joinScreen([code = '']) {
  const player = await currentPlayer();
  /** @type {Room | null} */
  const room = await get(`/rooms/${encodeURIComponent(code)}`).catch((error) =>
    refusedWith(error, 'not_found') ? null : Promise.reject(error),
  );
  if (!room) return unknownCode(code);
  if (room.host.id === player?.id) redirect('/waiting');
  return h(
    'section',
    CARD,
    icon('letter'),
    h('h1', {}, t('join.title', { name: playerName(room.host) })),
    roomRules(room, 1),
    actions(
      primary(t('join.accept'), () => join(room)),
      link(t('join.decline'), '/', 'button quiet'),
    ),
  );
}

/** @param {Room} room */
async function join({ code, host }) {
  try {
    await begin({ type: 'room_join', code });
  } catch (error) {
    if (!refusedWith(error, 'blocked')) throw error;
    // Nobody is told that they were blocked.
    throw new Refusal({ code: error.code, reason: (await hasBlocked(host.id)) ? 'you_blocked' : 'host_unavailable' });
  }
}

/** @param {string} code */
function unknownCode(code) {
  return h(
    'section',
    CARD,
    icon('letter'),
    h('h1', {}, t('join.unknown')),
    codeForm(code),
    h('p', { class: 'problem' }, t('fault.no_such_room')),
    actions(link(t('action.home'), '/', 'button quiet')),
  );
}

/** Takes an invitation's code, or its whole link. @param {string} [typed] */
export function codeForm(typed) {
  const input = h('input', {
    'aria-label': t('join.code'),
    placeholder: t('join.code.prompt'),
    value: typed,
    required: true,
    autocomplete: 'off',
    autocapitalize: 'characters',
    spellcheck: 'false',
    'data-focus': typed !== undefined,
  });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const route = `/join/${encodeURIComponent(trimLink(input.value).replace(/.*\//, '').trim())}`;
    if (route === currentRoute()) refresh();
    else (typed === undefined ? go : redirect)(route);
  };
  return h('form', { class: 'inline', onsubmit }, input, h('button', { class: 'button' }, t('join.action')));
}

/** A room's rules, and who opens. @param {Room} room @param {number} seat the reader's: the host has 0 */
export function roomRules({ rules, first }, seat) {
  if (isSimultaneous(rules)) return rulesSummary(rules);
  return rulesSummary(rules, t(first === undefined ? 'opener.toss' : first === seat ? 'opener.you' : 'opener.friend'));
}
