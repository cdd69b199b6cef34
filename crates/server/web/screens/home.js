/** @import { ICONS } from '../art/icons.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Screen } from '../ui/router.js' */
import { icon } from '../art/icons.js';
import { seascape } from '../art/seascape.js';
import { LEVELS, levelName } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { ownTicket } from '../net/session.js';
import { codeForm } from '../ui/code-form.js';
import { actions, button, choice, link, primary } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { playMeanwhile } from '../ui/meanwhile.js';
import { begin, beginSearch, playRanked } from '../ui/play.js';
import { prefer, preferences } from '../ui/preferences.js';
import { refreshWithPreferences, setTitle } from '../ui/router.js';
import { orCasualChoice, rulesetChoice } from '../ui/search-terms.js';
import { preferredTerms } from '../ui/search.js';
import { aboutLink } from '../ui/site.js';

/** @type {Screen} */
export function homeScreen(_, signal) {
  refreshWithPreferences(signal);
  setTitle('');
  const hero = h(
    'div',
    { class: 'hero' },
    seascape(),
    h('h1', {}, t('home.motto.hide'), h('br'), ' ', t('home.motto.sink')),
    h('p', {}, t('home.tagline')),
  );
  const lobby = h('div', { class: 'lobby' });
  const tournaments = h('div');
  // If it can't be fetched, the page is whole without it.
  import('../lobby/panel.js').then(
    ({ showLobby }) => showLobby(lobby, hero, tournaments, signal),
    () => {},
  );
  return h(
    'div',
    { class: 'home', 'data-own-title': true },
    hero,
    h('div', { class: 'offers' }, computerCard(), liveCard(signal), friendCard()),
    lobby,
    tournamentsCard(tournaments),
    h(
      'div',
      { class: 'tiles' },
      tile('person', '/players', t('players.title'), t('home.pitch.players')),
      tile('eye', '/watch', t('watch.title'), t('home.pitch.watch')),
      tile('sun', '/daily', t('mode.daily'), t('home.pitch.daily')),
      tile('map', '/campaign', t('mode.campaign'), t('home.pitch.campaign')),
      tile('flag', '/events', t('mode.weekly'), t('home.pitch.weekly')),
      tile('swap', '/setup/local', t('mode.local'), t('home.pitch.local')),
    ),
    aboutLink(signal),
  );
}

/** @param {keyof typeof ICONS} glyph @param {string} route @param {string} title @param {string} pitch */
function tile(glyph, route, title, pitch) {
  return link([icon(glyph), h('b', {}, title), h('span', {}, pitch)], route, 'card tile');
}

/** @param {keyof typeof ICONS} glyph @param {string} title @param {...Child} children */
function card(glyph, title, ...children) {
  return h('section', { class: 'card stack' }, h('h2', {}, icon(glyph), title), ...children);
}

/** @param {HTMLElement} listed gets the lobby's tournaments */
function tournamentsCard(listed) {
  return h(
    'section',
    { class: 'card stack contests' },
    h('h2', {}, icon('trophy'), t('tournaments.title')),
    h('p', { class: 'muted' }, t('home.pitch.tournaments')),
    listed,
    actions(
      link(t('tournaments.all'), '/tournaments', 'button'),
      link(t('tournaments.hold'), '/tournaments/new', 'button'),
    ),
  );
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
  const start = () => (ownTicket() ? playMeanwhile() : begin({ type: 'bot_start', level: preferences.level }));
  return card(
    'chip',
    t('home.computer'),
    levelChoice(),
    h('p', { class: 'muted' }, t('home.computer.hint')),
    actions(primary(t('setup.computer'), start), link(t('home.choose_rules'), '/setup/computer', 'button')),
  );
}

/** @param {AbortSignal} signal */
function liveCard(signal) {
  return card(
    'radar',
    t('home.live'),
    rulesetChoice(),
    orCasualChoice(signal),
    actions(
      primary(t('search.start'), () => beginSearch(preferredTerms(false))),
      button(t('home.ranked'), () => playRanked()),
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
