// The routes of a review. Its words and styles are fetched with them.
/** @import { Screen } from '../ui/router.js' */
import { hadShots } from '../client/battle.js';
import { t } from '../i18n/messages.js';
import { noSuchPage } from '../net/refusal.js';
import { currentPlayer } from '../net/session.js';
import { loadAssets } from '../ui/assets.js';
import { actions, link } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { summaryScreen } from './screens/summary.js';
import { tryScreen } from './screens/try.js';
import { readBattle } from './source.js';

/** @type {Screen} */
export async function reviewScreen([id = '', part, seq, seat], signal) {
  if (!id || (part && part !== 'try')) throw noSuchPage();
  // Anyone may read a review: who they are only changes its wording.
  const [battle] = await Promise.all([readBattle(id), loadAssets('review'), currentPlayer().catch(() => null)]);
  const { ended } = battle;
  if (!ended)
    return noReview(t('fault.not_ended'), link(t('review.to_battle'), `/match/${battle.id}`, 'button primary'));
  if (!hadShots(battle)) return noReview(t('review.no_shots'));
  return part ? tryScreen(battle, Number(seq), Number(seat), signal) : summaryScreen(battle, ended, signal);
}

/** @param {string} why @param {HTMLElement} [way] */
function noReview(why, way) {
  return h(
    'section',
    { class: 'card narrow centred stack' },
    h('h1', {}, t('review.none')),
    h('p', {}, why),
    actions(way, link(t('action.home'), '/', 'button')),
  );
}
