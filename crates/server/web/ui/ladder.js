// What the live leaderboards and those of past seasons share.
/** @import { LeaderboardEntry } from '../types.js' */
import { RANKED, presetName, ratingText } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { playerLink, rankBadge, tabs } from './lists.js';

export const ladderColumns = () => [t('column.rank'), t('column.player'), t('figure.rating'), t('column.battles')];

/** @param {LeaderboardEntry} entry */
export function ladderRow({ rank, player, rating, games }) {
  return [rankBadge(rank), playerLink(player), ratingText(rating, false), games];
}

/** @param {string} base the route above the rule set @param {string} ruleset @param {boolean} bots */
export const ladderRoute = (base, ruleset, bots) => `${base}/${ruleset}${bots ? '/bots' : ''}`;

/** @param {string} base @param {string} ruleset @param {boolean} bots */
export function ladderTabs(base, ruleset, bots) {
  const here = ladderRoute(base, ruleset, bots);
  return [
    tabs(
      t('rules.label'),
      RANKED.map((key) => [ladderRoute(base, key, bots), presetName(key)]),
      here,
    ),
    tabs(
      t('leaderboards.ladder'),
      [
        [ladderRoute(base, ruleset, false), t('leaderboards.people')],
        [ladderRoute(base, ruleset, true), t('leaderboards.bots')],
      ],
      here,
    ),
  ];
}
