// The reports, with the leads beside them.
/** @import { Lead, Leads } from '../types.js' */
import { currentLocale, lookUp, t } from '../../i18n/messages.js';
import { link } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { messageOf } from '../../ui/notices.js';
import { read } from '../api.js';
import { card } from '../parts.js';
import { reportList } from '../report-list.js';
import { describePeeking } from '../shooting.js';
import { ownRank } from '../staff.js';

export async function reportsScreen() {
  const reports = await reportList(await ownRank(), null);
  /** @type {Promise<Leads>} */
  const found = read('/leads');
  const boosting = leadList(
    found.then(({ leads }) => leads.map(describe)),
    t('console.leads.none'),
  );
  const peeking = leadList(
    found.then((all) => all.peeking.map(describePeeking)),
    t('console.peeking.none'),
  );
  return h(
    'div',
    { class: 'split' },
    card(h('h1', {}, t('console.tab.reports')), reports),
    h(
      'div',
      { class: 'stack' },
      card(h('h2', {}, t('console.leads')), h('p', { class: 'muted' }, t('console.leads.hint')), boosting),
      card(h('h2', {}, t('console.peeking')), h('p', { class: 'muted' }, t('console.peeking.hint')), peeking),
    ),
  );
}

/** Leads take the server a while to find, so the reports don't wait for them. @param {Promise<HTMLElement[]>} found @param {string} none */
function leadList(found, none) {
  const slot = h('div', {}, h('p', { class: 'loading' }, t('app.loading')));
  /** @param {string} text */
  const say = (text) => fill(slot, h('p', { class: 'empty' }, text));
  found.then(
    (items) => (items.length ? fill(slot, h('ul', { class: 'leads' }, items)) : say(none)),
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
