/** @import { Campaign } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { icon } from '../art/icons.js';
import { levelName, stageWords } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { currentPlayer } from '../net/session.js';
import { actions, button, primary } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { guestNote } from '../ui/guest-note.js';
import { rulesSummary } from '../ui/lists.js';
import { begin } from '../ui/play.js';

/** @type {Screen} */
export async function campaignScreen() {
  await currentPlayer();
  /** @type {Campaign} */
  const { stages } = await get('/campaign');
  const won = stages.filter((stage) => stage.won).length;
  const progress =
    won === stages.length ? t('campaign.complete') : t('campaign.progress', { won, count: stages.length });
  return h(
    'section',
    { class: 'card medium stack' },
    h('h1', {}, t('mode.campaign')),
    h('p', {}, progress),
    won > 0 && guestNote(),
    h('ol', { class: 'voyage' }, stages.map(stageItem)),
  );
}

/** @param {Campaign['stages'][number]} entry */
function stageItem(entry) {
  const { stage, level, rules, unlocked, won } = entry;
  const { name, lesson } = stageWords(entry);
  const start = () => begin({ type: 'campaign_start', stage });
  const state = won ? 'won' : unlocked ? 'open' : 'locked';
  return h(
    'li',
    { class: state },
    h('span', { class: 'buoy', 'aria-hidden': 'true' }, won ? icon('flag') : unlocked ? stage : icon('lock')),
    h(
      'div',
      { class: 'stack' },
      h(
        'div',
        {},
        h('p', { class: 'eyebrow' }, t(`campaign.stage.${state}`, { stage, level: levelName(level) })),
        h('h2', {}, name),
      ),
      h('p', {}, lesson),
      state === 'open' && rulesSummary({ rules }),
      unlocked && actions(won ? button(t('campaign.again'), start) : primary(t('campaign.start'), start)),
    ),
  );
}
