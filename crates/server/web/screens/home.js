/** @import { ICONS } from '../art/icons.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Screen } from '../ui/router.js' */
import { icon } from '../art/icons.js';
import { seascape } from '../art/seascape.js';
import { LEVELS, RANKED, levelName, presetName, presetPitch } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { actions, button, choice, link, primary } from '../ui/controls.js';
import { h, setText } from '../ui/dom.js';
import { begin, playRanked } from '../ui/play.js';
import { prefer, preferences } from '../ui/preferences.js';
import { refreshWithPreferences, setTitle } from '../ui/router.js';
import { codeForm } from './join.js';

/** @type {[keyof typeof ICONS, route: string, mode: 'daily' | 'campaign' | 'weekly' | 'local'][]} */
const MODES = [
  ['sun', '/daily', 'daily'],
  ['map', '/campaign', 'campaign'],
  ['flag', '/events', 'weekly'],
  ['swap', '/setup/local', 'local'],
];

/** @type {Screen} */
export function homeScreen(_, signal) {
  refreshWithPreferences(signal);
  setTitle('');
  const tiles = MODES.map(([glyph, route, mode]) =>
    link([icon(glyph), h('b', {}, t(`mode.${mode}`)), h('span', {}, t(`home.pitch.${mode}`))], route, 'card tile'),
  );
  return h(
    'div',
    { class: 'home', 'data-own-title': true },
    h(
      'div',
      { class: 'hero' },
      seascape(),
      h('h1', {}, t('home.motto.hide'), h('br'), ' ', t('home.motto.sink')),
      h('p', {}, t('home.tagline')),
    ),
    h('div', { class: 'offers' }, computerCard(), liveCard(), friendCard()),
    h('div', { class: 'tiles' }, tiles),
  );
}

/** @param {keyof typeof ICONS} glyph @param {string} title @param {...Child} children */
function card(glyph, title, ...children) {
  return h('section', { class: 'card stack' }, h('h2', {}, icon(glyph), title), ...children);
}

export function levelChoice() {
  return choice(
    t('level.label'),
    LEVELS.map((level) => [level, levelName(level)]),
    preferences.level,
    (level) => prefer({ level }),
  );
}

function computerCard() {
  const start = () => begin({ type: 'bot_start', level: preferences.level });
  return card(
    'chip',
    t('home.computer'),
    levelChoice(),
    h('p', { class: 'muted' }, t('home.computer.hint')),
    actions(primary(t('setup.computer'), start), link(t('home.choose_rules'), '/setup/computer', 'button')),
  );
}

function liveCard() {
  const explanation = h('p', { class: 'muted' }, presetPitch(preferences.ruleset));
  const rulesets = choice(
    t('rules.label'),
    RANKED.map((key) => [key, presetName(key)]),
    preferences.ruleset,
    (ruleset) => {
      prefer({ ruleset });
      setText(explanation, presetPitch(ruleset));
    },
  );
  const search = () => begin({ type: 'queue_join', ruleset: preferences.ruleset, rated: false });
  return card(
    'radar',
    t('home.live'),
    rulesets,
    explanation,
    actions(
      primary(t('search.start'), search),
      button(t('home.ranked'), () => playRanked(preferences.ruleset)),
    ),
  );
}

function friendCard() {
  return card(
    'letter',
    t('home.friend'),
    codeForm(),
    h('p', { class: 'muted' }, t('home.friend.hint')),
    actions(
      primary(t('setup.friend'), () => begin({ type: 'room_create' })),
      link(t('home.choose_rules'), '/setup/friend', 'button'),
    ),
  );
}
