// Reports, each with what can be done about it.
/** @import { Action } from './action.js' */
/** @import { Rank } from './ranks.js' */
/** @import { Outcome, Report, Reports } from './types.js' */
import { playerName } from '../game/words.js';
import { dateAndTime, lookUp, t } from '../i18n/messages.js';
import { actions, toggle } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { pagedTable } from '../ui/lists.js';
import { showError } from '../ui/notices.js';
import { actionButton, noteField, selectField } from './action.js';
import { read, write } from './api.js';
import { entries, outcomeName, recordLink, tag, tournamentLink } from './parts.js';
import { banning, deletion, renaming, warning } from './sanctions.js';
import { battleLink } from './screens/battle.js';

/** @type {Outcome[]} */
const OUTCOMES = ['no_action', 'warned', 'renamed', 'banned', 'deleted'];

/** @param {Rank} rank @param {string | null} player the id of the one reported, or null for all @param {() => void} [deleted] what follows a deletion */
export function reportList(rank, player, deleted) {
  return entries(
    pagedTable({
      name: 'reports',
      columns: [t('console.column.report'), t('column.action')],
      empty: t('console.reports.none'),
      load: (cursor) => /** @type {Promise<Reports>} */ (read('/reports', { player, cursor, limit: '20' })),
      rows: ({ reports }) => reports.map((report) => [describe(report), controls(report, rank, deleted)]),
    }),
  );
}

/** @param {Report} report */
function describe({ player, banned, deleted, reason, reporter, tournament, time, outcome }) {
  const state = outcome ? t('console.report.closed', { outcome: outcomeName(outcome) }) : t('console.report.open');
  const author = reporter ? playerName(reporter) : t('player.deleted');
  return [
    h('p', {}, deleted ? h('bdi', {}, playerName(player)) : recordLink(player), banned && tag(t('console.tag.banned'))),
    h(
      'p',
      {},
      h('b', {}, lookUp(`report.reason.${reason}`, reason)),
      ' ',
      h('span', { class: outcome ? 'tag' : 'tag due' }, state),
    ),
    tournament &&
      h('p', { class: 'deed' }, t('console.report.tournament'), tournamentLink(tournament.id, tournament.name)),
    h('small', {}, t('console.report.by', { name: author, when: dateAndTime(time) })),
  ];
}

/** @param {Report} report @param {Rank} rank @param {() => void} [deleted] */
function controls(report, rank, deleted) {
  const replay = report.match && battleLink(t('replay.action'), report.match, 'button');
  if (report.outcome) return actions(replay);
  if (!rank.mayClose(report)) return actions(replay, h('small', {}, t('console.report.not_yours')));
  const { player } = report;
  const sanctions = [
    actionButton(t('console.warn'), () => andClosing(warning(player), report, 'warned')),
    !player.guest && actionButton(t('console.rename'), () => andClosing(renaming(player), report, 'renamed')),
    !report.banned && actionButton(t('console.ban'), () => andClosing(banning(player), report, 'banned')),
    actionButton(t('console.delete'), () => andClosing({ ...deletion(player), after: deleted }, report, 'deleted')),
  ];
  const close = actionButton(t('console.close'), () => closing(report));
  const group = actions(replay, !report.deleted && rank.mayActOn(player) && sanctions, close);
  // Every row has the same buttons, so a screen reader is told whose these are.
  return Object.assign(group, { role: 'group', ariaLabel: playerName(player) });
}

/** @param {Report} report @param {string | undefined} outcome @param {string | undefined} reason */
const recordOutcome = ({ id }, outcome, reason) => write('PUT', `/reports/${id}/outcome`, { outcome, reason });

/** @param {Report} report @returns {Action} */
function closing(report) {
  const likeliest = report.deleted ? 'deleted' : report.banned ? 'banned' : 'no_action';
  const outcomes = selectField(
    t('console.close.outcome'),
    'outcome',
    OUTCOMES.map((outcome) => [outcome, outcomeName(outcome)]),
    likeliest,
  );
  return {
    question: t('console.close.question', { name: playerName(report.player) }),
    effect: t('console.close.effect'),
    fields: [outcomes, noteField()],
    answer: t('console.close'),
    async run(value) {
      await recordOutcome(report, value('outcome'), value('reason'));
      return t('console.close.done');
    },
  };
}

/** The action, and then the report closed with it, unless the moderator says not to. @param {Action} action @param {Report} report @param {Outcome} outcome @returns {Action} */
function andClosing(action, report, outcome) {
  let closes = true;
  return {
    ...action,
    fields: [...action.fields, toggle(t('console.close.too'), '', closes, (checked) => (closes = checked))],
    async run(value) {
      const news = await action.run(value);
      if (!closes) return news;
      // The action is done. A dialog left open by this failure would invite doing it twice.
      return recordOutcome(report, outcome, value('reason')).then(
        () => `${news} ${t('console.close.done')}`,
        (error) => {
          showError(error);
          return `${news} ${t('console.close.failed')}`;
        },
      );
    },
  };
}
