// What is going on: the last month, the live battles, and who is online.
/** @import { Day, Online } from '../types.js' */
import { t } from '../../i18n/messages.js';
import { h } from '../../ui/dom.js';
import { read } from '../api.js';
import { dayChart } from '../day-chart.js';
import { liveBattles } from '../live-battles.js';
import { card, recordLink } from '../parts.js';
import { ownRank } from '../staff.js';

/** @param {string[]} _ @param {AbortSignal} signal */
export async function activityScreen(_, signal) {
  const [{ days }, online, live] = await Promise.all([
    /** @type {Promise<{ days: Day[] }>} */ (read('/days')),
    /** @type {Promise<Online>} */ (read('/online')),
    ownRank().then((rank) => liveBattles(rank, signal)),
  ]);
  return [
    card(
      h('h1', {}, t('console.tab.activity')),
      h('h2', {}, t('console.chart')),
      h('p', { class: 'muted' }, t('console.chart.hint')),
      await dayChart(days),
    ),
    h('div', { class: 'split' }, live, onlineList(online)),
  ];
}

/** @param {Online} online */
function onlineList({ online, players }) {
  const names = players.map((player) => h('li', {}, recordLink(player)));
  return card(
    h('h2', {}, t('console.online', { online })),
    h('ul', { class: 'names' }, names),
    online > players.length &&
      h('p', { class: 'muted' }, t('console.online.more', { others: online - players.length })),
  );
}
