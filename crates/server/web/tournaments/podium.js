/** @import { Scene } from './scene.js' */
import { icon } from '../art/icons.js';
import { number, t } from '../i18n/messages.js';
import { h } from '../ui/dom.js';
import { playerLink } from '../ui/lists.js';
import { card } from './parts.js';

const RANKS = [1, 2, 3];

/** A step for each rank that earned a trophy. Several players may share one. @param {Scene} scene */
export function podium({ leaders }) {
  const steps = RANKS.flatMap((rank) => {
    const holders = leaders.filter((standing) => standing.trophy && standing.rank === rank);
    if (!holders.length) return [];
    const place = h('b', { role: 'img', 'aria-label': t('profile.ranked', { rank }) }, number(rank));
    const names = holders.map(({ player }) => playerLink(player));
    return h('li', { class: `place-${rank}` }, place, h('div', {}, rank === 1 && icon('trophy'), names));
  });
  return steps.length > 0 && card('podium', t('tournament.podium'), h('ol', { class: 'podium' }, steps));
}
