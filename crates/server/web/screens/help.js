/** @import { Mark } from '../client/battle.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Screen } from '../ui/router.js' */
import { icon } from '../art/icons.js';
import { markIcon } from '../art/marks.js';
import { TOOLS, TOOL_KEYS } from '../client/weapons.js';
import { RANKED, presetName, presetPitch } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { h } from '../ui/dom.js';

/** @type {Mark[]} */
const MARKS = ['miss', 'hit', 'sunk', 'water', 'mine'];
const MODES = /** @type {const} */ ([
  'ranked',
  'casual',
  'room',
  'challenge',
  'bot',
  'daily',
  'campaign',
  'weekly',
  'tournament',
  'local',
]);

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
    h('h1', {}, t('help.title')),
    h('p', {}, t('help.aim')),
    legend(MARKS.map((mark) => [markIcon(mark), t(`help.mark.${mark}`), t(`help.mark.${mark}.meaning`)])),
    h('h2', {}, t('help.modes')),
    legend(MODES.map((mode) => [null, t(`mode.${mode}`), t(`help.mode.${mode}`)])),
    h('p', {}, t('help.days')),
    h('h2', {}, t('help.ranked')),
    legend(RANKED.map((key) => [null, presetName(key), presetPitch(key)])),
    h('p', {}, t('help.clock')),
    h('p', {}, t('help.no_show')),
    h('h2', {}, t('help.ratings')),
    h('p', {}, t('help.ratings.change')),
    h('p', {}, t('help.ratings.unrated')),
    h('p', {}, t('help.ratings.boards')),
    h('p', {}, t('help.ratings.refunds')),
    h('h2', {}, t('weapons.title')),
    h('p', {}, t('help.weapons')),
    legend(
      TOOL_KEYS.map((tool) => [
        icon(tool),
        t('help.tool', { tool: t(`tool.${tool}`), fuel: TOOLS[tool].fuel }),
        t(`tool.${tool}.hint`),
      ]),
    ),
    h('h2', {}, t('help.keyboard')),
    legend([
      [null, t('help.keys.placing'), t('help.keys.placing.meaning')],
      [null, t('help.keys.fighting'), t('help.keys.fighting.meaning')],
    ]),
    h('h2', {}, t('help.seals')),
    h('p', {}, t('help.seals.meaning')),
  );
}
