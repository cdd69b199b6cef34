// Both sides' hits over a battle. Their lines differ in their dashes, and not only in colour.
/** @import { Battle } from '../client/battle.js' */
/** @import { Analysis } from './types.js' */
import { lineGraph, lineThrough, spotsOf } from '../art/graph.js';
import { SEATS } from '../client/battle.js';
import { t } from '../i18n/messages.js';
import { seatName } from '../match/table.js';
import { h, path, picture } from '../ui/dom.js';
import { finishLine, raceOf } from './race.js';

/** @param {Battle} battle @param {Analysis} analysis */
export function raceChart(battle, analysis) {
  const races = SEATS.map((seat) => raceOf(battle, analysis, seat));
  const total = finishLine(battle);
  // An unlucky side may have been due more hits than the fleet has squares.
  const top = Math.ceil(Math.max(total, ...races.flatMap(({ expected }) => expected)));
  const label = SEATS.map((seat) => {
    const { hits, expected_hits: expected } = analysis.seats[seat];
    const { struck } = races[seat];
    const halfway = struck[Math.floor(struck.length / 2)];
    return t('review.race.label', { name: seatName(battle, seat), halfway, hits, total, expected });
  });
  /** @param {string} className @param {number[]} values */
  const line = (className, values) => lineThrough(className, spotsOf(values, 0, top));
  /** @param {string} className @param {string} name */
  const key = (className, name) => h('li', {}, picture('', '0 0 32 8', path(className, 'M0 4H32')), h('bdi', {}, name));
  return h(
    'div',
    { class: 'race stack' },
    lineGraph(
      label.join(' '),
      [top, 0],
      [t('review.race.start'), t('review.race.end')],
      races.map(({ expected }, seat) => line(`due side-${seat}`, expected)),
      races.map(({ struck }, seat) => line(`struck side-${seat}`, struck)),
    ),
    h(
      'ul',
      { class: 'race-key', 'aria-hidden': 'true' },
      SEATS.map((seat) => key(`struck side-${seat}`, seatName(battle, seat))),
    ),
    h('p', { class: 'muted' }, t('review.race.hint', { total })),
  );
}
