/** @import { Child } from '../ui/dom.js' */
/** @import { Table } from './table.js' */
import { describeStakes } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { h } from '../ui/dom.js';
import { clock } from './clock.js';
import { occasion, recap, tournamentLink } from './tournament.js';

/**
 * The frame of the views before the first shot: a title with the clock, a grid, and a card beside it.
 * @param {Table} table @param {string} title @param {HTMLElement} chart @param {...Child} card
 */
export function staging(table, title, chart, ...card) {
  const heading = h('div', {}, occasion(table.battle.created), h('h1', {}, title));
  const { created } = table.battle;
  const stakes = created.days && table.seat !== null ? t('days.at_leisure') : describeStakes(created);
  const back = table.seat === null && tournamentLink(created, 'button');
  return h(
    'section',
    { class: 'staging' },
    h('div', { class: 'status' }, heading, clock(table)),
    table.seat !== null && recap({ ...table, seat: table.seat }),
    chart,
    h('div', { class: 'card stack' }, stakes && h('p', { class: 'stakes' }, stakes), ...card, back),
  );
}
