// The log's entries: what was done, to whom, by whom, when and why.
/** @import { Author, Log, LogDetails, LogEntry } from './types.js' */
import { playerName } from '../game/words.js';
import { dateAndTime, lookUp, t } from '../i18n/messages.js';
import { h } from '../ui/dom.js';
import { pagedTable } from '../ui/lists.js';
import { read } from './api.js';
import { banEnd, entries, outcomeName, quotation, recordLink, roleName, tournamentLink } from './parts.js';
import { battleLink } from './screens/battle.js';

/** @param {string | null} player the id of the one acted on, or null for all */
export function logList(player) {
  return entries(
    pagedTable({
      name: 'log',
      columns: [t('column.action'), t('console.column.author')],
      empty: t('console.log.none'),
      load: (cursor) => /** @type {Promise<Log>} */ (read('/log', { player, cursor, limit: '20' })),
      rows: (page) =>
        page.entries.map((entry) => [describe(entry), [authorOf(entry), h('small', {}, dateAndTime(entry.time))]]),
    }),
  );
}

/** @param {LogEntry} entry */
function describe({ action, player, match, reason, details }) {
  const facts = factsOf(action, details).filter(Boolean).join(' · ');
  return [
    h(
      'p',
      { class: 'deed' },
      h('b', {}, lookUp(`console.logged.${action}`, action)),
      details.name && !details.tournament ? h('bdi', {}, details.name) : player && recordLink(player),
      details.tournament && tournamentLink(details.tournament, details.name ?? t('mode.tournament')),
      match && battleLink(t('column.battle'), match),
    ),
    facts && h('small', {}, facts),
    details.text && quotation(details.text),
    reason && quotation(reason),
  ];
}

/** @param {string} action @param {LogDetails} details */
function factsOf(action, { until, refund, role, outcome, code, uses, expires, listed, rated }) {
  return [
    action === 'ban' && banEnd({ until }),
    refund && t('console.log.refund'),
    role && roleName(role),
    outcome && outcomeName(outcome),
    listed !== undefined && t(listed ? 'console.log.listed' : 'console.log.unlisted'),
    rated !== undefined && t(rated ? 'listing.rated' : 'mode.unrated'),
    code,
    uses && t('console.log.uses', { count: uses }),
    expires && t('console.invite.expires', { when: dateAndTime(expires) }),
  ];
}

/** @param {Author} author */
function authorOf({ via, by, shell_user: user }) {
  if (by) return h('bdi', {}, playerName(by));
  return via === 'shell' && user ? t('console.log.shell_user', { user }) : lookUp(`console.via.${via}`, via);
}
