// The reports, with the boosting leads beside them.
/** @import { Lead } from '../types.js' */
import { currentLocale, lookUp, t } from '../../i18n/messages.js';
import { link } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { messageOf } from '../../ui/notices.js';
import { read } from '../api.js';
import { card } from '../parts.js';
import { reportList } from '../report-list.js';
import { ownRank } from '../staff.js';

export async function reportsScreen() {
  const reports = await reportList(await ownRank(), null);
  return h(
    'div',
    { class: 'split' },
    card(h('h1', {}, t('console.tab.reports')), reports),
    card(h('h2', {}, t('console.leads')), h('p', { class: 'muted' }, t('console.leads.hint')), leadList()),
  );
}

/** Leads take the server a while to find, so the reports don't wait for them. */
function leadList() {
  const slot = h('div', {}, h('p', { class: 'loading' }, t('app.loading')));
  /** @param {string} text */
  const say = (text) => fill(slot, h('p', { class: 'empty' }, text));
  /** @type {Promise<{ leads: Lead[] }>} */ (read('/leads')).then(
    ({ leads }) =>
      leads.length ? fill(slot, h('ul', { class: 'leads' }, leads.map(describe))) : say(t('console.leads.none')),
    (error) => say(messageOf(error)),
  );
  return slot;
}

/** @param {string} name */
const namedLink = (name) =>
  name ? link(h('bdi', {}, name), `/console/named/${encodeURIComponent(name)}`) : t('player.deleted');

/** @param {Lead} lead */
function describe({ winner, loser, signs, score, ...counts }) {
  // A draw is half a point, and `t` rounds numbers.
  const params = { ...counts, score: score.toLocaleString(currentLocale()) };
  return h(
    'li',
    {},
    h('p', { class: 'deed' }, namedLink(winner), h('span', {}, t('console.lead.beats')), namedLink(loser)),
    signs.map((sign) => h('p', { class: 'muted' }, lookUp(`console.sign.${sign}`, sign, params))),
  );
}
