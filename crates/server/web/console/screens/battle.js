// The page's own replay or live battle, under a way back to the console.
/** @import { Replay } from '../../types.js' */
/** @import { Screen } from '../../ui/router.js' */
import { t } from '../../i18n/messages.js';
import { get } from '../../net/api.js';
import { session } from '../../net/session.js';
import { matchScreen } from '../../screens/match.js';
import { replayScreen } from '../../screens/replay.js';
import { actions, button, link } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { redirect } from '../../ui/router.js';

/** The battle whose link was last followed in this tab, so that the entry before it is the console's. @type {string | null} */
let followed = null;

/** @param {string} label @param {string} match @param {string} [className] */
export function battleLink(label, match, className) {
  const element = link(label, `/console/battle/${match}`, className);
  element.addEventListener('click', () => (followed = match));
  return element;
}

/** @type {Screen} */
export async function battleScreen([id = ''], signal) {
  /** @type {Replay} */
  const { match } = await get(`/matches/${encodeURIComponent(id)}`);
  if (!match.ended && match.players.some((player) => player.id === session.player?.id)) {
    redirect(`/match/${id}`);
    return h('div');
  }
  // The history knows the place in the list, and a link doesn't.
  const back =
    followed === id ? button(t('console.back'), () => history.back()) : link(t('console.back'), '/console', 'button');
  return h('div', { class: 'stack' }, actions(back), await (match.ended ? replayScreen : matchScreen)([id], signal));
}
