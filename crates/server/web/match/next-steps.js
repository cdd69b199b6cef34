// What a player is offered after a battle.
/** @import { Battle } from '../game/battle.js' */
/** @import { Campaign } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { SeatedTable, Table } from './table.js' */
import { get } from '../net/api.js';
import { session } from '../net/session.js';
import { send } from '../net/socket.js';
import { button, link, primary } from '../ui/controls.js';
import { fill, h, setText } from '../ui/dom.js';
import { showError } from '../ui/notices.js';
import { begin, openMatch } from '../ui/play.js';
import { isLocal } from './table.js';

/** @param {Table} table @returns {Child} */
export function nextSteps(table) {
  const { battle, seat } = table;
  const { mode, ruleset, players } = battle.created;
  if (isLocal(battle) && players[0].id === session.player?.id) return primary('Next round', () => offerRematch(battle));
  if (seat === null) return null;
  if (mode === 'daily') return link('Standings and sharing', '/daily', 'button primary');
  if (mode === 'campaign') return campaignStep({ ...table, seat });
  const search =
    ruleset && button('New opponent', () => begin({ type: 'queue_join', ruleset, rated: mode === 'ranked' }));
  return [rematchControls({ ...table, seat }), search];
}

/** @param {Battle} battle */
async function offerRematch(battle) {
  const { match } = await send({ type: 'rematch', match: battle.id });
  if (match) openMatch(match);
}

/** @param {SeatedTable} table */
function rematchControls({ battle, seat, signal }) {
  const offer = primary('Rematch', () => offerRematch(battle));
  const cancel = button('', () => send({ type: 'rematch_cancel', match: battle.id }));
  const news = h('p', { class: 'offer', role: 'status' });
  const update = () => {
    const offeredBy = session.offers.get(battle.id);
    const [mine, theirs] = [offeredBy === seat, offeredBy === 1 - seat];
    const lapsed = !cancel.hidden && offeredBy === undefined;
    setText(offer, theirs ? 'Accept the rematch' : 'Rematch');
    setText(cancel, mine ? 'Withdraw' : 'Decline');
    if (mine || theirs) setText(news, mine ? 'You have offered a rematch.' : 'Your opponent offers a rematch.');
    if (lapsed) setText(news, 'The rematch is off.');
    offer.setAttribute('aria-disabled', String(mine));
    cancel.hidden = offeredBy === undefined;
  };
  cancel.hidden = true;
  session.changed.listen(update, signal);
  update();
  return h('div', { class: 'contents' }, news, offer, cancel);
}

/** @param {SeatedTable} table */
function campaignStep({ battle, seat }) {
  const map = link('Campaign map', '/campaign', 'button');
  const element = h('div', { class: 'contents' }, map);
  const won = battle.ended?.winner === seat;
  /** @param {Campaign} campaign */
  const offerStage = ({ stages }) => {
    const played = stages.findIndex(({ name }) => name === battle.created.title);
    const next = played >= 0 && stages[won ? played + 1 : played];
    if (!next) return;
    fill(
      element,
      primary(won ? `Next: ${next.name}` : 'Try again', () => begin({ type: 'campaign_start', stage: next.stage })),
      map,
    );
  };
  get('/campaign').then(offerStage, showError);
  return element;
}
