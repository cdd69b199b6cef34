/** @import { ICONS } from '../art/icons.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Screen } from '../ui/router.js' */
import { icon } from '../art/icons.js';
import { seascape } from '../art/seascape.js';
import { LEVELS, PRESETS, RANKED, presetName } from '../game/words.js';
import { currentPlayer } from '../net/session.js';
import { actions, button, choice, link, primary } from '../ui/controls.js';
import { h, setText } from '../ui/dom.js';
import { begin } from '../ui/play.js';
import { prefer, preferences } from '../ui/preferences.js';
import { go, setTitle } from '../ui/router.js';

/** @type {[keyof typeof ICONS, route: string, name: string, pitch: string][]} */
const MODES = [
  ['sun', '/daily', 'Daily Challenge', 'One twist a day. Win in the fewest shots.'],
  ['map', '/campaign', 'Campaign', 'Battles that teach the game, each harder than the last.'],
  ['flag', '/events', 'Weekly event', 'New rules every week, against live opponents.'],
  ['swap', '/setup/local', 'Pass-and-play', 'Two people, one device.'],
];

/** @type {Screen} */
export function homeScreen() {
  setTitle('');
  const tiles = MODES.map(([glyph, route, name, pitch]) =>
    link([icon(glyph), h('b', {}, name), h('span', {}, pitch)], route, 'card tile'),
  );
  return h(
    'div',
    { class: 'home', 'data-own-title': true },
    h(
      'div',
      { class: 'hero' },
      seascape(),
      h('h1', {}, 'Hide your fleet.', h('br'), ' Sink theirs.'),
      h('p', {}, 'Battleship, with nothing to install.'),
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
  return choice('Level', LEVELS, preferences.level, (level) => prefer({ level }));
}

function computerCard() {
  const start = () => begin({ type: 'bot_start', level: preferences.level });
  return card(
    'chip',
    'The computer',
    levelChoice(),
    h('p', { class: 'muted' }, 'It sees only what you would see, and there is no clock.'),
    actions(primary('Play the computer', start), link('Choose rules', '/setup/computer', 'button')),
  );
}

function liveCard() {
  const explanation = h('p', { class: 'muted' }, PRESETS[preferences.ruleset]?.[1]);
  const rulesets = choice(
    'Rules',
    RANKED.map((key) => [key, presetName(key)]),
    preferences.ruleset,
    (ruleset) => {
      prefer({ ruleset });
      setText(explanation, PRESETS[ruleset][1]);
    },
  );
  /** @param {boolean} rated */
  const search = (rated) => begin({ type: 'queue_join', ruleset: preferences.ruleset, rated });
  const ranked = async () => ((await currentPlayer())?.guest === false ? search(true) : go('/register/ranked'));
  return card(
    'radar',
    'A live opponent',
    rulesets,
    explanation,
    actions(
      primary('Find an opponent', () => search(false)),
      button('Play ranked', ranked),
    ),
  );
}

function friendCard() {
  const code = h('input', {
    'aria-label': 'Invitation code',
    placeholder: 'Have a code?',
    required: true,
    autocomplete: 'off',
    autocapitalize: 'characters',
  });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    // A whole pasted link works too.
    go(`/join/${encodeURIComponent(code.value.trim().replace(/.*\//, ''))}`);
  };
  return card(
    'letter',
    'A friend',
    h('form', { class: 'inline', onsubmit }, code, h('button', { class: 'button' }, 'Join')),
    h('p', { class: 'muted' }, 'Or send a link of your own. Your friend needs no account.'),
    actions(
      primary('Invite a friend', () => begin({ type: 'room_create' })),
      link('Choose rules', '/setup/friend', 'button'),
    ),
  );
}
