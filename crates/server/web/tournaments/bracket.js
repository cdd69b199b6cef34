// A knockout's bracket: a list for each round, with the lines between them drawn by the style sheet.
/** @import { Tie } from '../types.js' */
/** @import { Scene } from './scene.js' */
import { isDecided, partWith, partsOf, playsIn, tieOfInterest } from '../game/bracket.js';
import { playerName } from '../game/words.js';
import { listOf, lookUp, number, t } from '../i18n/messages.js';
import { session } from '../net/session.js';
import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { countdown } from './countdown.js';
import { card, hasEnded } from './parts.js';

const SEATS = [0, 1];

/** For screen readers, where the drawing says it by other means. @param {string} text */
const spoken = (text) => h('span', { class: 'unseen' }, ` ${text} `);

/** @param {Scene} scene */
export function bracket(scene) {
  const { rounds, tournament } = scene.view;
  if (!rounds?.length) return null;
  const parts = partsOf(rounds);
  const current = tieOfInterest(rounds, session.player?.id);
  const shown = scene.part ?? partWith(parts, current);
  const columns = parts[shown].rounds.map((ties, index) => {
    const name = roundName(rounds.length - parts[shown].first - index);
    const items = ties.map((tie) =>
      h('li', { 'data-current': tie === current }, tieBox(tie, parts[shown].first + index === 0, hasEnded(tournament))),
    );
    return h('div', { class: 'round' }, h('h3', {}, name), h('ol', { 'aria-label': name }, items));
  });
  const props = { class: 'bracket', role: 'group', tabindex: 0, 'aria-label': t('bracket.title'), 'data-key': shown };
  return card(
    'bracket',
    t('bracket.title'),
    parts.length > 1 && partChoice(scene, parts, shown),
    h('div', props, columns),
  );
}

/** A narrow screen holds two rounds, so it starts at the one that matters. @param {Element} drawing */
export function scrollToPlay(drawing) {
  const column = drawing.querySelector('.round:has([data-current])');
  if (column instanceof HTMLElement) drawing.scrollLeft = column.offsetLeft;
}

/** @param {number} left the rounds to play, with this one */
const roundName = (left) => lookUp(`bracket.round.${left}`, '');

/** @param {Scene} scene @param {ReturnType<typeof partsOf>} parts @param {number} shown */
function partChoice(scene, parts, shown) {
  const buttons = parts.map(({ first, rounds }, index) => {
    const name = first ? t('bracket.closing') : t('bracket.section', { number: index + 1 });
    const isOwn = !first && rounds[0].some((tie) => playsIn(tie, session.player?.id));
    const choose = () => {
      scene.part = index;
      scene.changed.emit();
    };
    const label = isOwn ? `${name} · ${t('player.you_tag')}` : name;
    return button(label, choose, { class: 'chip', 'aria-pressed': String(index === shown) });
  });
  return h('div', { class: 'chips' }, buttons);
}

/** It links to its live battle, or else its last. @param {Tie} tie @param {boolean} isOpening @param {boolean} isOver the tournament */
function tieBox(tie, isOpening, isOver) {
  const last = tie.matches.at(-1);
  const href = tie.match ? `#/match/${tie.match}` : last && `#/replay/${last}`;
  const classes = ['tie', tie.match && 'live', playsIn(tie, session.player?.id) && 'yours'];
  return h(
    href ? 'a' : 'div',
    { class: classes.filter(Boolean).join(' '), href, 'data-key': 'tie' },
    SEATS.map((seat) => seatLine(tie, seat, isOpening)),
    note(tie, isOver),
    !tie.match && last && spoken(t('replay.action')),
  );
}

/** @param {Tie} tie @param {number} seat @param {boolean} isOpening */
function seatLine(tie, seat, isOpening) {
  const [player, seed, wins] = [tie.players[seat], tie.seeds[seat], tie.wins[seat] ?? 0];
  if (!player) {
    const isBye = isOpening || tie.decided_by === 'bye';
    return h('span', { class: 'side vacant' }, h('small'), h('i', {}, t(isBye ? 'bracket.bye' : 'bracket.unknown')));
  }
  const outcome = !isDecided(tie) ? '' : tie.winner === seat ? 'through' : 'beaten';
  const name = playerName(player);
  return h(
    'span',
    { class: `side ${outcome}` },
    h('small', { 'aria-hidden': 'true' }, seed && number(seed)),
    h('bdi', { title: name }, name),
    seed && spoken(t('bracket.seed', { seed })),
    tie.matches.length > 0 && [
      h('b', { 'aria-hidden': 'true' }, number(wins)),
      spoken(t('bracket.wins', { count: wins })),
    ],
    outcome === 'through' && spoken(t('bracket.through')),
  );
}

/** @param {Tie} tie @param {boolean} isOver */
function note({ match, decided_by: decidedBy, deadline, missing, players }, isOver) {
  if (match) return h('small', { class: 'note' }, t('bracket.live'));
  if (decidedBy === 'forfeit' || decidedBy === 'seed')
    return h('small', { class: 'note' }, t(`bracket.by_${decidedBy}`));
  if (!deadline || isOver) return null;
  const names = players.flatMap((player, seat) => (player && missing?.includes(seat) ? playerName(player) : []));
  const words = t('bracket.waiting', { names: listOf(names) });
  return h('small', { class: 'note overdue' }, words, ' ', countdown(deadline, 'wait'));
}
