// What a moderator can do to a player.
/** @import { Player } from '../types.js' */
/** @import { Action } from './action.js' */
/** @import { Ban, Refund } from './types.js' */
import { dateAndTime, t } from '../i18n/messages.js';
import { blamedFor, field, toggle } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { endAfter, lengthOptions, noteField, reasonField, selectField } from './action.js';
import { write } from './api.js';

const BAN_DAYS = [1, 3, 7, 30, 90, 365];
const USUAL_BAN_DAYS = '7';
const SAME_END = 'same';

/** @param {Player} player @returns {Action} */
export function warning({ id, name }) {
  return {
    question: t('console.warn.question', { name }),
    effect: t('console.warn.effect'),
    fields: [reasonField(true)],
    answer: t('console.warn'),
    async run(value) {
      await write('POST', `/players/${id}/warnings`, { reason: value('reason') ?? '' });
      return t('console.warn.done', { name });
    },
  };
}

/** @param {Player} player @returns {Action} */
export function renaming({ id, name }) {
  const input = h('input', { name: 'name', autocomplete: 'off', autocapitalize: 'none', spellcheck: 'false' });
  const nameField = field(t('console.rename.name'), input, t('console.rename.name.hint'));
  return {
    question: t('console.rename.question', { name }),
    effect: t('console.rename.effect'),
    fields: [blamedFor(['bad_name', 'name_taken'], nameField), reasonField(false)],
    answer: t('console.rename'),
    async run(value) {
      /** @type {{ player: Player }} */
      const { player } = await write('PUT', `/players/${id}/name`, { name: value('name'), reason: value('reason') });
      return t('console.rename.done', { name: player.name });
    },
  };
}

/** @param {Ban} [present] */
function banLengthField(present) {
  const options = lengthOptions(BAN_DAYS);
  options.push(['', t('console.ban.for_good')]);
  if (present?.until) options.unshift([SAME_END, t('console.ban.same_end', { when: dateAndTime(present.until) })]);
  const chosen = !present ? USUAL_BAN_DAYS : present.until ? SAME_END : '';
  return selectField(t('console.ban.length'), 'days', options, chosen);
}

/** @param {Player} player @param {Ban} [present] the ban that this one replaces @returns {Action} */
export function banning({ id, name }, present) {
  let refund = false;
  return {
    question: t('console.ban.question', { name }),
    effect: t('console.ban.effect'),
    fields: [
      reasonField(true, present?.reason),
      banLengthField(present),
      toggle(t('console.ban.refund'), t('console.ban.refund.hint'), refund, (checked) => (refund = checked)),
    ],
    answer: t('console.ban'),
    async run(value) {
      const until = value('days') === SAME_END ? present?.until : endAfter(value('days'));
      /** @type {{ refund?: Refund }} */
      const answer = await write('PUT', `/players/${id}/ban`, { reason: value('reason') ?? '', until, refund });
      return answer.refund ? t('console.ban.refunded', { name, ...answer.refund }) : t('console.ban.done', { name });
    },
  };
}

/** @param {Player} player @returns {Action} */
export function unbanning({ id, name }) {
  return {
    question: t('console.unban.question', { name }),
    effect: t('console.unban.effect'),
    fields: [noteField()],
    answer: t('console.unban'),
    async run(value) {
      await write('DELETE', `/players/${id}/ban`, { reason: value('reason') });
      return t('console.unban.done', { name });
    },
  };
}

/** @param {Player} player @returns {Action} */
export function deletion({ id, name }) {
  return {
    question: t('console.delete.question', { name }),
    effect: t('console.delete.effect'),
    fields: [noteField()],
    answer: t('console.delete'),
    async run(value) {
      await write('DELETE', `/players/${id}`, { reason: value('reason') });
      return t('console.delete.done', { name });
    },
  };
}
