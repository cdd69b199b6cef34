// What a tournament's battle says of its tournament: which it is, how the last battle ended, and what comes next.
/** @import { Entry, EventOf, TournamentView } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { SeatedTable, Table } from './table.js' */
import { matchTitle, playerName, tournamentName, tournamentRoute } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { entries, entriesChanged, isInPlay, joinTournament, leaveTournament } from '../net/entries.js';
import { session } from '../net/session.js';
import { serverNow } from '../net/socket.js';
import { button, link, primary } from '../ui/controls.js';
import { fill, h, setText } from '../ui/dom.js';
import { settle } from '../ui/settle.js';
import { wayBackFrom } from '../ui/way-back.js';
import { rematchControls } from './rematch.js';

/** The battle can be played without it, so a failure is not shown. @param {string} id @returns {Promise<TournamentView | null>} */
const lookAt = (id) =>
  /** @type {Promise<TournamentView>} */ (get(`/tournaments/${id}`, { limit: '1' })).catch(() => null);

/** The line over a battle's heading. @param {EventOf<'created'>} created @param {string} [title] */
export function occasion(created, title = matchTitle(created)) {
  const element = h('p', { class: 'eyebrow' }, title);
  /** @param {Pick<Entry, 'tournament'> | null} known */
  const name = (known) => known && element.append(' · ', h('bdi', {}, tournamentName(known.tournament)));
  const entry = entries.get(created.tournament ?? '');
  if (entry) name(entry);
  else if (created.tournament) lookAt(created.tournament).then(name);
  return element;
}

/** @param {EventOf<'created'>} created @param {string} className */
export const tournamentLink = ({ tournament }, className) =>
  tournament ? link(t('entry.open'), tournamentRoute(tournament), className) : null;

/** The next battle may take a result off the screen within a second, so it is told again here. @param {SeatedTable} table */
export function recap({ battle, seat }) {
  const { tournament } = battle.created;
  if (!tournament) return null;
  const last = session.battles.lastResult;
  const score = h('b');
  const isOfSeries = (entries.get(tournament)?.tournament.best_of ?? 1) > 1;
  if (isOfSeries)
    describeSeries(tournament, battle.id, battle.created.players[seat].id).then((text) => setText(score, text));
  if (last?.created.tournament !== tournament) return isOfSeries ? h('p', { class: 'advice wide recap' }, score) : null;
  const { winner, reason } = last.ended;
  const verdict = winner == null ? (reason === 'aborted' ? 'aborted' : 'draw') : winner === last.seat ? 'won' : 'lost';
  const words = t(`entry.last.${verdict}`, { name: playerName(last.created.players[1 - last.seat]) });
  return h('p', { class: 'advice wide recap' }, h('span', {}, words), isOfSeries && score);
}

/** @param {string} tournament @param {string} match @param {string} player */
async function describeSeries(tournament, match, player) {
  const view = await lookAt(tournament);
  const ties = view?.rounds?.flat() ?? [];
  const tie = ties.findLast(({ players }) => players.some((seated) => seated?.id === player));
  if (!view?.tournament.best_of || !tie || (tie.winner != null && !tie.matches.includes(match))) return '';
  const seat = tie.players.findIndex((seated) => seated?.id === player);
  const [yours, theirs] = [tie.wins[seat] ?? 0, tie.wins[1 - seat] ?? 0];
  return t('entry.series', { best: view.tournament.best_of, yours, theirs });
}

/** @param {Entry} entry @param {boolean} hasLost this battle */
function prospect({ tournament: { state, format, ends, best_of: bestOf }, status }, hasLost) {
  if (state === 'finished' || state === 'cancelled') return t(`entry.${state}`);
  if (status === 'paused') return t('entry.paused');
  // The battle's end comes before the news of what it decided.
  if (status !== 'active' || (format === 'knockout' && bestOf === 1 && hasLost)) return t('entry.out');
  return t(ends && serverNow() >= ends ? 'entry.closing' : 'entry.running');
}

/** What follows the battle for one of its players. @param {SeatedTable} table @param {string} id the tournament's @returns {Child} */
export function tournamentSteps(table, id) {
  const { battle, seat, signal } = table;
  const news = h('p', { class: 'offer prospect', role: 'status' });
  const resume = primary(t('entry.return'), () => joinTournament(id));
  const open = link(t('entry.open'), tournamentRoute(id));
  const pause = button(t('entry.pause'), () => leaveTournament(id));
  const rematch = h('div', { class: 'contents' });
  const way = wayBackFrom(battle.id);
  /** The socket doesn't tell of an entry that ended before it opened. @type {Entry | null} */
  let read = null;
  let shown = '';

  function update() {
    const entry = entries.get(id) ?? read;
    const status = entry && isInPlay(entry) ? entry.status : null;
    const words = entry ? prospect(entry, battle.ended?.winner === 1 - seat) : '';
    setText(news, words);
    resume.hidden = status !== 'paused';
    pause.hidden = status !== 'active' || entry?.tournament.format !== 'arena';
    open.className = resume.hidden ? 'button primary' : 'button';
    const mayRematch = (entry && !status) || session.offers.has(battle.id);
    if (mayRematch && !rematch.hasChildNodes()) fill(rematch, rematchControls(table, button));
    if (words !== shown && news.isConnected) settle();
    shown = words;
  }
  async function catchUp() {
    update();
    if (entries.has(id)) return;
    const view = await lookAt(id);
    read = view && { tournament: view.tournament, status: view.you?.status ?? 'removed' };
    if (!signal.aborted) update();
  }
  entriesChanged.listen(catchUp, signal);
  session.changed.listen(update, signal);
  catchUp();
  const back = way?.isOwnBattle && link(t('result.back_to_battle'), way.route, 'button');
  return h('div', { class: 'contents' }, news, resume, open, pause, back, rematch);
}
