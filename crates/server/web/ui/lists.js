/** @import { Conditions } from '../game/words.js' */
/** @import { Level, Player, Twist } from '../types.js' */
/** @import { Child } from './dom.js' */
import { shipIcon } from '../art/ships.js';
import { describeRules, playerName, twistWords } from '../game/words.js';
import { listOf, number, t } from '../i18n/messages.js';
import { session } from '../net/session.js';
import { bookmark } from './bookmarks.js';
import { button, link } from './controls.js';
import { h } from './dom.js';
import { settle } from './settle.js';

/**
 * A table that loads a further page on request.
 * @template {{ next?: string | null }} Page
 * @param {object} table
 * @param {string} [table.name] with one, Back loads as many pages as there were, and returns to the same place
 * @param {string[]} table.columns
 * @param {string} table.empty what to say when there are no rows
 * @param {(cursor: string | null) => Promise<Page>} table.load
 * @param {(page: Page) => Child[][]} table.rows
 * @param {Page} [table.first] the first page, if it is at hand
 * @param {Child[]} [table.pinned] the player's own row, shown until a page brings it
 */
export async function pagedTable({ name, columns, empty, load, rows, first, pinned }) {
  const { pages } = bookmark;
  const wanted = (name && pages.get(name)) || 1;
  const body = h('tbody');
  /** @type {string | null} */
  let cursor = null;
  let loaded = 0;
  const more = button(t('action.more'), async () => {
    append(await load(cursor));
    // A player's link now lies where the button was.
    if (more.isConnected) settle();
  });
  /** @param {Page} page */
  function append(page) {
    body.append(...rows(page).map(tableRow));
    cursor = page.next ?? null;
    more.hidden = !cursor;
    loaded++;
    if (name) pages.set(name, Math.max(loaded, wanted));
  }
  append(first ?? (await load(null)));
  while (cursor && loaded < wanted) append(await load(cursor));
  if (!body.childElementCount && !cursor) return h('p', { class: 'empty' }, empty);
  const head = h(
    'thead',
    {},
    h(
      'tr',
      {},
      columns.map((column) => h('th', { scope: 'col' }, column)),
    ),
  );
  return h('div', { class: 'stack' }, h('table', {}, head, body, pinned && h('tfoot', {}, tableRow(pinned))), more);
}

/** @param {Child[]} cells */
function tableRow(cells) {
  return h(
    'tr',
    {},
    cells.map((cell) => h('td', {}, cell)),
  );
}

/** @param {Player} player */
export const profileRoute = (player) => `/player/${encodeURIComponent(player.name)}`;

/** @param {Player} player */
export const challengeRoute = (player) => `/setup/challenge/${encodeURIComponent(player.name)}`;

/** A player's name, linked to their profile if they have an account. @param {Player & { level?: Level | null }} player */
export function playerLink(player) {
  const name = h('bdi', {}, playerName(player));
  const you = player.id === session.player?.id && h('span', { class: 'tag' }, t('player.you_tag'));
  return h('span', {}, player.guest || player.level || !player.name ? name : link(name, profileRoute(player)), you);
}

/** @param {number} rank */
export function rankBadge(rank) {
  return h('span', { class: rank <= 3 ? 'rank medal' : 'rank' }, number(rank));
}

/** @param {Conditions} conditions @param {...string} more further lines */
export function rulesSummary(conditions, ...more) {
  const { rules } = conditions;
  const fleet = t('rules.fleet_label', { lengths: listOf(rules.fleet.map(number)) });
  return h(
    'div',
    { class: 'rules' },
    h('div', { class: 'roster', role: 'img', 'aria-label': fleet }, rules.fleet.map(shipIcon)),
    h(
      'ul',
      {},
      [...describeRules(conditions), ...more].map((line) => h('li', {}, line)),
    ),
  );
}

/** @param {string} occasion @param {Twist} twist @param {...Child} children */
export function twistCard(occasion, twist, ...children) {
  const { name, description } = twistWords(twist);
  const heading = h('div', {}, h('p', { class: 'eyebrow' }, occasion), h('h1', {}, name));
  return h('section', { class: 'card stack' }, heading, h('p', {}, description), rulesSummary(twist), ...children);
}

/** Big figures with small labels. @param {[label: string, value: Child][]} figures */
export function stats(figures) {
  return h(
    'dl',
    { class: 'stats' },
    figures.map(([label, value]) => h('div', {}, h('dt', {}, label), h('dd', {}, value))),
  );
}

/** Links that switch between views of one screen. @param {string} label @param {[string, string][]} routes @param {string} current */
export function tabs(label, routes, current) {
  const links = routes.map(([route, name]) =>
    h('a', { href: `#${route}`, 'aria-current': route === current && 'page' }, name),
  );
  return h('nav', { class: 'tabs', 'aria-label': label }, links);
}
