// Ways out of a battle, and ways to deal with an opponent.
/** @import { Player } from '../types.js' */
/** @import { SeatedTable, View } from './table.js' */
import { shotsDue } from '../game/battle.js';
import { playerName } from '../game/words.js';
import { request } from '../net/api.js';
import { ensurePlayer } from '../net/session.js';
import { send } from '../net/socket.js';
import { button, field } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/notices.js';
import { from, isRemote } from './table.js';

const QUIET = { class: 'button quiet' };

const REPORT_REASONS = {
  cheating: 'Cheating',
  stalling: 'Stalling',
  boosting: 'Losing on purpose to boost a rating',
  offensive_name: 'An offensive name',
  spam: 'Spam',
};

/** Leaves before the first shot. `abort_only` keeps a late click from losing a battle that has just begun. @param {SeatedTable} table */
export function leaveButton(table) {
  const { mode, ruleset } = table.battle.created;
  const cost = ruleset ? 'You will have to wait a little before you search again.' : 'The battle will be called off.';
  const warning = mode === 'daily' ? 'This uses up the attempt.' : cost;
  const leave = async () => {
    if (await ask('Leave this battle?', h('p', {}, warning), 'Leave'))
      await send({ type: 'resign', ...from(table), abort_only: true });
  };
  return button('Leave', leave, QUIET);
}

/** @param {SeatedTable} table */
export function resignButton(table) {
  const resign = async () => {
    if (await ask('Strike your colours?', h('p', {}, 'Resigning loses the battle.'), 'Resign'))
      await send({ type: 'resign', ...from(table) });
  };
  return button('Resign', resign, QUIET);
}

/** Shown while only the opponent owes a move in an untimed battle. The server says if it is too early. @param {SeatedTable} table @returns {View} */
export function claimButton(table) {
  const { battle, seat } = table;
  const element = button('Claim the win', () => send({ type: 'claim', ...from(table) }), QUIET);
  const claimable = () =>
    isRemote(battle) && !battle.rules.timer && !shotsDue(battle, seat) && shotsDue(battle, 1 - seat) > 0;
  return { element, update: () => (element.hidden = !claimable()) };
}

/** @param {SeatedTable} table */
export function complaintButtons({ battle, seat }) {
  return blockAndReport(battle.created.players[1 - seat], battle.id);
}

/** @param {Pick<Player, 'id' | 'name'>} player @param {string} [match] */
export function blockAndReport(player, match) {
  const name = playerName(player);
  async function block() {
    const effect = h('p', {}, 'You will not be paired again, or see their phrases. You can undo this in the settings.');
    if (!(await ask(`Block ${name}?`, effect, 'Block'))) return;
    await ensurePlayer();
    await request('PUT', `/me/blocks/${player.id}`);
    toast(`${name} is blocked.`);
  }
  async function report() {
    const reason = h(
      'select',
      {},
      Object.entries(REPORT_REASONS).map(([value, label]) => h('option', { value }, label)),
    );
    if (!(await ask(`Report ${name}`, field('Reason', reason), 'Report'))) return;
    await ensurePlayer();
    await request('POST', '/reports', { player: player.id, reason: reason.value, match });
    toast('Your report has gone to the operator.');
  }
  return [button('Block', block, QUIET), button('Report', report, QUIET)];
}
