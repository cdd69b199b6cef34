/** @import { Rules, Ruleset } from '../types.js' */
import { shipIcon } from '../art/ships.js';
import { shipName } from '../game/layout.js';
import { clamp, range } from '../game/squares.js';
import { PRESETS, SHOT_RULES, capitalise, presetName } from '../game/words.js';
import { choice, field, toggle } from './controls.js';
import { fill, h, setText } from './dom.js';

const SHIP_LENGTHS = [6, 5, 4, 3, 2, 1];
const MAX_SHIPS = 15;

/** @typedef {(changes: Partial<Rules>) => void} Change */

/**
 * The presets, and under them a switch for every rule.
 * @param {Ruleset[]} presets @param {Rules} initial @param {(rules: Rules) => void} changed
 */
export function rulesEditor(presets, initial, changed) {
  let rules = initial;
  const switches = h('div', { class: 'switches' });
  const radios = presets.map((preset) => {
    const onchange = () => {
      change(preset.rules);
      fill(switches, controls(rules, change));
    };
    return h('input', { type: 'radio', name: 'preset', onchange });
  });
  /** @type {Change} */
  function change(changes) {
    rules = { ...rules, ...changes };
    for (const [index, radio] of radios.entries())
      radio.checked = JSON.stringify({ ...rules, ...presets[index].rules }) === JSON.stringify(rules);
    changed(rules);
  }
  change({});
  fill(switches, controls(rules, change));
  const labels = presets.map(({ name }, index) =>
    h('label', {}, radios[index], h('b', {}, presetName(name)), h('small', {}, PRESETS[name]?.[1])),
  );
  return [h('fieldset', { class: 'presets' }, h('legend', {}, 'Start from'), h('div', {}, labels)), switches];
}

/** @param {Rules} rules @param {Change} change */
function controls(rules, change) {
  /** @type {[Rules['timer'], string][]} */
  const timers = [
    [null, 'None'],
    [10, '10'],
    [20, '20'],
    [30, '30'],
    [60, '60'],
  ];
  return [
    h(
      'div',
      { class: 'stack' },
      choice(
        'Squares along a side',
        range(6).map((i) => [i + 7, i + 7]),
        rules.grid,
        (grid) => change({ grid }),
      ),
      fleetCounts(rules.fleet, change),
      shotRule(rules.shots, change),
    ),
    h(
      'div',
      { class: 'stack' },
      choice('Seconds a move', timers, rules.timer, (timer) => change({ timer })),
      toggle('Ships may touch', 'Otherwise water must part them, corners too.', rules.touching, (touching) =>
        change({ touching }),
      ),
      toggle(
        'Weapons',
        'Earn fuel for radar and heavy weapons. Hide a mine and a battery.',
        rules.advanced,
        (advanced) => change({ advanced }),
      ),
      toggle('Fog', 'Where ships may not touch, the water around a wreck stays unmarked.', rules.fog, (fog) =>
        change({ fog }),
      ),
      toggle('Show wrecks', 'Otherwise a sunk ship is only named.', rules.wrecks === 'shown', (shown) =>
        change({ wrecks: shown ? 'shown' : 'named' }),
      ),
      toggle(
        'Waste repeated shots',
        'Otherwise a shot at a closed square is refused.',
        rules.repeats === 'waste',
        (waste) => change({ repeats: waste ? 'waste' : 'refuse' }),
      ),
    ),
  ];
}

/** @param {number[]} fleet @param {Change} change */
function fleetCounts(fleet, change) {
  const inputs = SHIP_LENGTHS.map((len) =>
    h('input', { type: 'number', min: 0, max: MAX_SHIPS, value: fleet.filter((ship) => ship === len).length }),
  );
  const oninput = () => {
    const counts = inputs.map((input) => clamp(Math.trunc(input.valueAsNumber) || 0, 0, MAX_SHIPS));
    change({ fleet: SHIP_LENGTHS.flatMap((len, index) => range(counts[index]).map(() => len)) });
  };
  const rows = SHIP_LENGTHS.map((len, index) =>
    h('label', {}, inputs[index], `${capitalise(shipName(len))}s`, shipIcon(len)),
  );
  return h(
    'fieldset',
    { class: 'fleet-counts', oninput },
    h('legend', {}, `The fleet, up to ${MAX_SHIPS} ships`),
    rows,
  );
}

/** @param {Rules['shots']} current @param {Change} change */
function shotRule(current, change) {
  const explanation = h('span', {}, SHOT_RULES[current]?.[1]);
  const onchange = () => {
    setText(explanation, SHOT_RULES[select.value][1]);
    change({ shots: /** @type {Rules['shots']} */ (select.value) });
  };
  const options = Object.entries(SHOT_RULES).map(([value, [name]]) =>
    h('option', { value, selected: value === current }, name),
  );
  const select = h('select', { onchange }, options);
  return field('Shots', select, explanation);
}
