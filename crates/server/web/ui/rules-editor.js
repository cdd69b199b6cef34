/** @import { Rules, Ruleset } from '../types.js' */
import { shipIcon } from '../art/ships.js';
import { clamp, range } from '../client/squares.js';
import { SHOT_RULES, presetName, presetPitch, shotRuleHint, shotRuleName } from '../game/words.js';
import { lookUp, t } from '../i18n/messages.js';
import { blamedFor, choice, field, toggle } from './controls.js';
import { fill, h, setText } from './dom.js';

const SHIP_LENGTHS = [6, 5, 4, 3, 2, 1];
const MAX_SHIPS = 15;

/** @typedef {(changes: Partial<Rules>) => void} Change */

/**
 * The presets, and under them a switch for every rule.
 * @param {Ruleset[]} presets @param {Rules} initial @param {(rules: Rules) => void} changed
 * @param {{ needsTimer?: boolean }} [options]
 */
export function rulesEditor(presets, initial, changed, { needsTimer = false } = {}) {
  let rules = initial;
  const switches = h('div', { class: 'switches' });
  const radios = presets.map((preset) => {
    const onchange = () => {
      change(preset.rules);
      fill(switches, controls(rules, change, needsTimer));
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
  fill(switches, controls(rules, change, needsTimer));
  const labels = presets.map(({ name }, index) =>
    h('label', {}, radios[index], h('b', {}, presetName(name)), h('small', {}, presetPitch(name))),
  );
  return [h('fieldset', { class: 'presets' }, h('legend', {}, t('editor.presets')), h('div', {}, labels)), switches];
}

/** @param {Rules} rules @param {Change} change @param {boolean} needsTimer */
function controls(rules, change, needsTimer) {
  /** @type {[Rules['timer'], string][]} */
  const timers = [
    [null, t('editor.no_timer')],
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
        t('editor.grid'),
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
      h(
        'div',
        { class: 'timer' },
        choice(t('editor.timer'), timers.slice(needsTimer ? 1 : 0), rules.timer, (timer) => change({ timer })),
      ),
      toggle(t('editor.touching'), t('editor.touching.hint'), rules.touching, (touching) => change({ touching })),
      toggle(t('weapons.title'), t('editor.advanced.hint'), rules.advanced, (advanced) => change({ advanced })),
      toggle(t('editor.fog'), t('editor.fog.hint'), rules.fog, (fog) => change({ fog })),
      toggle(t('editor.wrecks'), t('editor.wrecks.hint'), rules.wrecks === 'shown', (shown) =>
        change({ wrecks: shown ? 'shown' : 'named' }),
      ),
      toggle(t('editor.repeats'), t('editor.repeats.hint'), rules.repeats === 'waste', (waste) =>
        change({ repeats: waste ? 'waste' : 'refuse' }),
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
    h('label', {}, inputs[index], lookUp(`editor.ships.${len}`, ''), shipIcon(len)),
  );
  const legend = h('legend', {}, t('editor.fleet', { count: MAX_SHIPS }));
  return blamedFor(['bad_rules'], h('fieldset', { class: 'fleet-counts', oninput }, legend, rows));
}

/** @param {Rules['shots']} current @param {Change} change */
function shotRule(current, change) {
  const explanation = h('span', {}, shotRuleHint(current));
  const onchange = () => {
    setText(explanation, shotRuleHint(select.value));
    change({ shots: /** @type {Rules['shots']} */ (select.value) });
  };
  const options = SHOT_RULES.map((value) => h('option', { value, selected: value === current }, shotRuleName(value)));
  const select = h('select', { onchange }, options);
  return field(t('editor.shots'), select, explanation);
}
