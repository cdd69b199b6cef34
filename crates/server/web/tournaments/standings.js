// Who has entered, and then how they stand.
/** @import { Standing } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Scene } from './scene.js' */
import { icon } from '../art/icons.js';
import { playerName } from '../game/words.js';
import { lookUp, number, t } from '../i18n/messages.js';
import { actions, button, link } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { playerLink, rankBadge } from '../ui/lists.js';
import { removeButton } from './organiser.js';
import { card, hasEnded } from './parts.js';

/** From this many straight wins, an arena doubles the points. */
const DOUBLING_STREAK = 2;

/** @param {Scene} scene */
export function standings(scene) {
  const { tournament, standings: rows, you, next } = scene.view;
  const isOpen = tournament.state === 'open';
  const title = t(isOpen ? 'tournament.entrants' : 'weekly.standings');
  if (!rows.length) return card('standings', title, h('p', { class: 'empty' }, t('tournament.nobody')));
  const scoreName = t(tournament.format === 'arena' ? 'column.points' : 'figure.wins');
  const columns = isOpen
    ? [t('column.player')]
    : [t('column.rank'), t('column.player'), scoreName, t('column.battles')];
  /** @param {Standing} standing */
  const row = (standing) =>
    h(
      'tr',
      { 'data-key': standing.player.id },
      cells(scene, standing).map((cell) => h('td', {}, cell)),
    );
  const head = columns.map((column) => h('th', { scope: 'col' }, column));
  const isElsewhere = you && !rows.some(({ player }) => player.id === you.player.id);
  return card(
    'standings',
    title,
    h(
      'table',
      { class: isOpen ? 'entrants' : 'standings' },
      h('thead', {}, h('tr', {}, head)),
      h('tbody', {}, rows.map(row)),
      isElsewhere && h('tfoot', {}, row(you)),
    ),
    (next || !scene.isOnFirstPage) &&
      actions(
        button(t('tournament.page.previous'), () => scene.turnPage(-1), {
          'aria-disabled': String(scene.isOnFirstPage),
        }),
        button(t('tournament.page.next'), () => scene.turnPage(1), { 'aria-disabled': String(!next) }),
      ),
  );
}

/** @param {Scene} scene @param {Standing} standing @returns {Child[]} */
function cells(scene, { rank, player, points, games, status, streak, match, trophy }) {
  const { tournament } = scene.view;
  const isLive = !hasEnded(tournament);
  const isArena = tournament.format === 'arena';
  const notes = [
    (isLive || status === 'removed') && lookUp(`tournament.status.${status}`, ''),
    isLive && isArena && streak >= DOUBLING_STREAK && t('tournament.streak', { count: streak }),
  ];
  const note = notes.filter(Boolean).join(' · ');
  const watch = match ? link(icon('eye'), `/match/${match}`, 'watch') : null;
  if (watch) watch.ariaLabel = watch.title = `${t('lobby.watch')}: ${playerName(player)}`;
  const who = h(
    'div',
    { class: 'entrant' },
    h('div', {}, playerLink(player), note && h('small', {}, note)),
    watch,
    isLive && scene.isRemoving && scene.mayRun && status !== 'removed' && removeButton(scene, player),
  );
  if (tournament.state === 'open') return [who];
  // Before anybody scores, all share the first rank.
  const hasMedal = trophy || (isLive && isArena && points > 0);
  return [hasMedal ? rankBadge(rank) : h('span', { class: 'rank' }, number(rank)), who, number(points), number(games)];
}
