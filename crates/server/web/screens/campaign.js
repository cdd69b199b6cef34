/** @import { Campaign } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { icon } from '../art/icons.js';
import { get } from '../net/api.js';
import { actions, button, primary } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { rulesSummary } from '../ui/lists.js';
import { begin } from '../ui/play.js';

/** @type {Screen} */
export async function campaignScreen() {
  /** @type {Campaign} */
  const { stages } = await get('/campaign');
  const won = stages.filter((stage) => stage.won).length;
  const progress =
    won === stages.length
      ? 'You have won every battle. The sea is yours.'
      : `${won} of ${stages.length} battles won. Each win opens the next.`;
  return h(
    'section',
    { class: 'card medium stack' },
    h('h1', {}, 'Campaign'),
    h('p', {}, progress),
    h('ol', { class: 'voyage' }, stages.map(stageItem)),
  );
}

/** @param {Campaign['stages'][number]} stage */
function stageItem({ stage, name, lesson, level, rules, unlocked, won }) {
  const start = () => begin({ type: 'campaign_start', stage });
  const state = won ? 'won' : unlocked ? 'open' : 'locked';
  return h(
    'li',
    { class: state },
    h('span', { class: 'buoy', 'aria-hidden': 'true' }, won ? icon('flag') : unlocked ? stage : icon('lock')),
    h(
      'div',
      { class: 'stack' },
      h('div', {}, h('p', { class: 'eyebrow' }, `Stage ${stage} · ${level} · ${state}`), h('h2', {}, name)),
      h('p', {}, lesson),
      state === 'open' && rulesSummary(rules),
      unlocked && actions(won ? button('Play again', start) : primary('Set sail', start)),
    ),
  );
}
