/** @import { Table, View } from './table.js' */
import { icon } from '../art/icons.js';
import { t } from '../i18n/messages.js';
import { actions } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { rulesSummary } from '../ui/lists.js';
import { leaveButton } from './conduct.js';
import { noShowPanel } from './no-show.js';
import { staging } from './staging.js';
import { isRemote, seatName } from './table.js';
import { Waters } from './waters.js';

/** A commitment, in groups that can be read aloud. @param {string} label @param {string} commitment */
export function sealText(label, commitment) {
  return h(
    'div',
    { class: 'seal' },
    icon('lock'),
    h('div', {}, h('b', {}, label), h('code', {}, commitment.replace(/.{8}(?!$)/g, '$& '))),
  );
}

/** The wait for the first shot, for a player who is ready or for a spectator. @param {Table} table @returns {View} */
export function sealedView(table) {
  const { battle, seat } = table;
  const waters = new Waters(table, seat ?? 0);
  const title = seat === null ? t('sealed.watching') : t('sealed.waiting', { name: seatName(battle, 1 - seat) });
  const yours = seat !== null && [
    sealText(t('sealed.yours'), battle.sides[seat].commitment ?? ''),
    h('p', {}, t('sealed.explanation')),
    !isRemote(battle) && actions(leaveButton({ ...table, seat })),
  ];
  const element = staging(table, title, waters.board.element, yours, rulesSummary(battle.created));
  if (seat !== null && isRemote(battle)) {
    const seated = { ...table, seat };
    // On a phone the card is out of sight, below the grid.
    waters.board.element.before(noShowPanel(seated, leaveButton(seated)));
  }
  return { element, update: () => waters.update() };
}
