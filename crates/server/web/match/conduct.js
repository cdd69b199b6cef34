// Ways out of a battle, and ways to deal with an opponent.
/** @import { Player } from '../types.js' */
/** @import { SeatedTable, View } from './table.js' */
import { SEATS, shotsDue } from '../client/battle.js';
import { playerName } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { request } from '../net/api.js';
import { hasBlocked, setBlocked } from '../net/blocks.js';
import { entries } from '../net/entries.js';
import { Refusal, refusedWith } from '../net/refusal.js';
import { ensurePlayer } from '../net/session.js';
import { send } from '../net/socket.js';
import { button, field } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { every, h, setText } from '../ui/dom.js';
import { toast } from '../ui/notices.js';
import { settle } from '../ui/settle.js';
import { TICK_MS, describeWait, msUntilFree, opponentIsOffline } from './no-show.js';
import { from, isRemote, seatName } from './table.js';

const DAY_MINUTES = 24 * 60;
const QUIET = { class: 'button quiet' };

const REPORT_REASONS = /** @type {const} */ (['cheating', 'stalling', 'boosting', 'offensive_name', 'spam']);

/** @param {string} tournament */
function forfeitCost(tournament) {
  const format = entries.get(tournament)?.tournament.format;
  return format ? t(`leave.forfeits.${format}`) : t('leave.forfeits');
}

/** @param {SeatedTable} table */
function costOfLeaving(table) {
  const { created, sides } = table.battle;
  if (created.mode === 'daily' && !created.practice) return t('leave.uses_attempt');
  if (created.tournament) return forfeitCost(created.tournament);
  if (!created.ruleset) return t('leave.calls_off');
  const ms = msUntilFree(table);
  if (ms === 0) return t('leave.free');
  if (ms !== null) return `${t('leave.cooldown')} ${describeWait(ms)}`;
  const couldBeFree = opponentIsOffline(table) && !sides[1 - table.seat].commitment;
  return couldBeFree ? `${t('leave.cooldown')} ${t('leave.ready_first')}` : t('leave.cooldown');
}

/** The cost may change while the question is open. @param {SeatedTable} table */
async function confirmLeaving(table) {
  const cost = h('p');
  const asking = new AbortController();
  let wasFree = false;
  every(TICK_MS, asking.signal, () => {
    const free = msUntilFree(table) === 0;
    if (wasFree && !free) settle();
    wasFree = free;
    setText(cost, costOfLeaving(table));
  });
  return ask(t('leave.question'), cost, t('leave.action')).finally(() => asking.abort());
}

/** Leaves before the first shot. `abort_only` keeps a late click from losing a battle that has just begun. @param {SeatedTable} table */
export function leaveButton(table) {
  const leave = async () => {
    if (await confirmLeaving(table)) await send({ type: 'resign', ...from(table), abort_only: true });
  };
  return button(t('leave.action'), leave, QUIET);
}

/** Leaves a pass-and-play battle between turns, when either person may have the device. @param {SeatedTable} table */
export function leaveFromCurtain(table) {
  const { battle } = table;
  if (battle.phase === 'placing') return leaveButton(table);
  const answers = SEATS.map((seat) => t('leave.resigns', { name: seatName(battle, seat) }));
  const leave = async () => {
    const seat = answers.indexOf(await ask(t('leave.question'), h('p', {}, t('leave.who')), ...answers));
    if (seat >= 0) await send({ type: 'resign', match: battle.id, seat });
  };
  return button(t('leave.action'), leave, QUIET);
}

/** @param {SeatedTable} table */
export function resignButton(table) {
  const resign = async () => {
    if (await ask(t('resign.question'), h('p', {}, t('resign.cost')), t('resign.action')))
      await send({ type: 'resign', ...from(table) });
  };
  return button(t('resign.action'), resign, QUIET);
}

/** The wait that follows is the server's own, since it may add a grace after a restart. @param {unknown} error */
function sayInDays(error) {
  if (!refusedWith(error, 'claim_too_early') || Number(error.params.minutes) < DAY_MINUTES) throw error;
  const params = { count: Math.round(Number(error.params.minutes) / DAY_MINUTES) };
  throw new Refusal({ code: error.code, reason: 'claim_in_days', params, retry_after_ms: error.waitMs });
}

/** Shown while only the opponent owes a move in an untimed battle. The server says if it is too early. @param {SeatedTable} table @returns {View} */
export function claimButton(table) {
  const { battle, seat } = table;
  const element = button(t('claim.action'), () => send({ type: 'claim', ...from(table) }).catch(sayInDays), QUIET);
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
  return [blockButton(player), button(t('report.action'), () => report(player, match), QUIET)];
}

/** @param {Pick<Player, 'id' | 'name'>} player */
function blockButton(player) {
  const name = playerName(player);
  let blocked = false;
  /** @param {boolean} now */
  function show(now) {
    blocked = now;
    setText(control, t(blocked ? 'block.undo' : 'block.action'));
  }
  async function toggle() {
    const wanted = !blocked;
    if (wanted && !(await ask(t('block.question', { name }), h('p', {}, t('block.effect')), t('block.action')))) return;
    await ensurePlayer();
    await setBlocked(player.id, wanted);
    show(wanted);
    settle();
    toast(t(wanted ? 'block.done' : 'block.undone', { name }));
  }
  const control = button(t('block.action'), toggle, QUIET);
  // If the list can't be had, Block stays on offer: blocking twice does no harm.
  hasBlocked(player.id).then(
    (known) => known && show(true),
    () => {},
  );
  return control;
}

/** @param {Pick<Player, 'id' | 'name'>} player @param {string} [match] */
async function report(player, match) {
  const options = REPORT_REASONS.map((value) => h('option', { value }, t(`report.reason.${value}`)));
  const reason = h('select', {}, options);
  const title = t('report.title', { name: playerName(player) });
  if (!(await ask(title, field(t('report.reason'), reason), t('report.action')))) return;
  await ensurePlayer();
  await request('POST', '/reports', { player: player.id, reason: reason.value, match });
  toast(t('report.done'));
}
