// The rematch of an ended battle: offering it, answering it, and the way to it once it exists.
/** @import { Battle } from '../client/battle.js' */
/** @import { Table } from './table.js' */
import { t } from '../i18n/messages.js';
import { hasBlocked } from '../net/blocks.js';
import { challengesChanged } from '../net/challenges.js';
import { Refusal, refusedWith } from '../net/refusal.js';
import { noteRematch, ownSeat, ownTicket, session } from '../net/session.js';
import { send } from '../net/socket.js';
import { button, enable, link, primary } from '../ui/controls.js';
import { fill, h, setText } from '../ui/dom.js';
import { startMeanwhile } from '../ui/meanwhile.js';
import { makeWay, pressingActivity } from '../ui/play.js';
import { settle } from '../ui/settle.js';
import { rematchByChallenge } from './rematch-of-days.js';
import { hasDeletedPlayer, isLocal } from './table.js';

/** A new match opens by itself. The reply may name one that was played long ago, so that is only noted. @param {Battle} battle */
async function offerRematch(battle) {
  const { level } = battle.created.players[1];
  // A rematch would be the player's activity, in place of their search.
  if (ownTicket() && level && !battle.rules.timer) return startMeanwhile(level, battle.rules);
  if (!(await makeWay())) return;
  try {
    const { match } = await send({ type: 'rematch', match: battle.id });
    if (match) noteRematch(battle.id, match);
  } catch (error) {
    if (!refusedWith(error, 'blocked', 'busy', 'opponent_deleted', 'too_many_matches')) throw error;
    const opponent = battle.created.players.find(({ id }) => id !== session.player?.id);
    if (!opponent || pressingActivity() || error.params.player === session.player?.id) throw error;
    // One wording for all of these, so that nobody learns that they were blocked.
    const byThisPlayer = error.code === 'blocked' && (await hasBlocked(opponent.id));
    throw new Refusal({ code: error.code, reason: byThisPlayer ? 'you_blocked' : 'opponent_unavailable' });
  }
}

/** @param {Table} table @param {typeof button} [offerButton] */
export function rematchControls({ battle, seat, signal }, offerButton = primary) {
  const plays = ownSeat(battle.created) !== null;
  const news = h('p', { class: 'offer', role: 'status' });
  const ofDays = battle.created.days && seat !== null ? rematchByChallenge({ battle, seat, signal }) : null;
  // Another client may still make a plain offer, which is answered in kind.
  const byChallenge = () => (session.offers.has(battle.id) ? null : ofDays);
  const offer = offerButton('', () => byChallenge()?.offer() ?? offerRematch(battle));
  const cancel = button('', () => byChallenge()?.cancel() ?? send({ type: 'rematch_cancel', match: battle.id }));
  const onward = h('div', { class: 'contents' });

  /** @returns {'started' | 'mine' | 'theirs' | 'none'} */
  function state() {
    if (session.rematches.has(battle.id)) return 'started';
    const offeredBy = session.offers.get(battle.id);
    return offeredBy === undefined ? (ofDays?.state() ?? 'none') : offeredBy === seat ? 'mine' : 'theirs';
  }
  /** @type {ReturnType<typeof state> | null} */
  let shown = null;
  function update() {
    const now = state();
    if (now === shown) return;
    const label = isLocal(battle) ? 'rematch.next_round' : now === 'theirs' ? 'rematch.accept' : 'rematch.action';
    setText(offer, t(label));
    enable(offer, now !== 'mine');
    offer.hidden = now === 'started' || !plays || hasDeletedPlayer(battle);
    setText(cancel, t(now === 'mine' ? 'rematch.withdraw' : 'rematch.decline'));
    cancel.hidden = now !== 'mine' && now !== 'theirs';
    setText(news, now !== 'none' ? t(`rematch.${now}`) : shown ? t('rematch.off') : '');
    const route = `/match/${session.rematches.get(battle.id)}`;
    fill(onward, now === 'started' && link(t(plays ? 'rematch.go' : 'rematch.watch'), route, 'button primary'));
    if (shown) settle();
    shown = now;
  }
  session.changed.listen(update, signal);
  challengesChanged.listen(update, signal);
  update();
  return h('div', { class: 'contents' }, news, onward, offer, cancel);
}
