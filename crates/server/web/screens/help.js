/** @import { Mark } from '../game/battle.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Screen } from '../ui/router.js' */
import { icon } from '../art/icons.js';
import { markIcon } from '../art/marks.js';
import { TOOLS, TOOL_KEYS } from '../game/weapons.js';
import { PRESETS, RANKED } from '../game/words.js';
import { h } from '../ui/dom.js';

/** @type {[Mark, string, string][]} */
const MARKS = [
  ['miss', 'Miss', 'Only water.'],
  ['hit', 'Hit', 'Part of a ship. The rest lies in a line with it.'],
  ['sunk', 'Sunk', 'Every square of that ship has been hit.'],
  ['water', 'Marked water', 'Where ships may not touch, nothing lies beside a wreck.'],
  ['mine', 'Mine', 'It fires back at the same square of the shooter’s own grid.'],
];

/** @param {[picture: Child, term: string, meaning: string][]} entries */
function legend(entries) {
  const items = entries.map(([picture, term, meaning]) =>
    h('li', {}, picture, h('span', {}, h('b', {}, `${term}. `), meaning)),
  );
  return h('ul', { class: 'legend' }, items);
}

/** @type {Screen} */
export function helpScreen() {
  return h(
    'section',
    { class: 'card medium stack' },
    h('h1', {}, 'How to play'),
    h(
      'p',
      {},
      'Hide your ships on your grid, then call shots at your opponent’s. The first to sink the whole enemy fleet wins.',
    ),
    legend(MARKS.map(([mark, term, meaning]) => [markIcon(mark), term, meaning])),
    h('h2', {}, 'The four ranked games'),
    legend(RANKED.map((key) => [null, ...PRESETS[key]])),
    h('p', {}, 'If your clock runs out you lose the turn. Three time-outs running lose the battle.'),
    h('h2', {}, 'Weapons'),
    h(
      'p',
      {},
      'In an advanced battle you earn one fuel a turn. Your hidden AA battery shoots down the first bomber or airstrike aimed at its two rows.',
    ),
    legend(TOOL_KEYS.map((tool) => [icon(tool), `${TOOLS[tool].name}, ${TOOLS[tool].fuel} fuel`, TOOLS[tool].hint])),
    h('h2', {}, 'The keyboard'),
    legend([
      [null, 'Placing', 'Tab picks a ship, the arrow keys move it, and R or Enter turns it.'],
      [null, 'Fighting', 'The arrow keys aim. Enter or Space fires, or picks a target. F fires what you have picked.'],
    ]),
    h('h2', {}, 'Seals'),
    h(
      'p',
      {},
      'Before the first shot, each fleet’s fingerprint is published. At the end your browser checks the revealed fleet against it, and against every hit and miss. So nobody, not even the server, can move a ship unnoticed.',
    ),
  );
}
