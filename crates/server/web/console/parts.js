// Small things that several of the console's screens show.
/** @import { Player } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Ban, Standing } from './types.js' */
import { playerName, tournamentRoute } from '../game/words.js';
import { dateAndTime, lookUp, t } from '../i18n/messages.js';
import { link } from '../ui/controls.js';
import { h } from '../ui/dom.js';

/** @param {...Child} children */
export const card = (...children) => h('section', { class: 'card stack' }, ...children);

/** @param {string} text */
export const tag = (text) => h('span', { class: 'tag' }, text);

/** Somebody's own words, in whatever direction they run. @param {string} text */
export const quotation = (text) => h('blockquote', { dir: 'auto' }, text);

/** @param {string} role */
export const roleName = (role) => lookUp(`console.role.${role}`, role);

/** @param {string} outcome */
export const outcomeName = (outcome) => lookUp(`console.outcome.${outcome}`, outcome);

/** @param {Ban} ban */
export const banEnd = ({ until }) =>
  until ? t('console.ban.until', { when: dateAndTime(until) }) : t('console.ban.endless');

/** @param {{ id: string }} player */
export const recordRoute = ({ id }) => `/console/player/${id}`;

/** A name, linked to its record. The computer and the deleted have none. @param {Parameters<typeof playerName>[0] & Pick<Player, 'id'>} player */
export function recordLink(player) {
  const name = h('bdi', {}, playerName(player));
  return player.name && !player.level ? link(name, recordRoute(player)) : name;
}

/** A tournament by the name that it had at the time. @param {string} id @param {string} name */
export const tournamentLink = (id, name) => link(h('bdi', {}, name), tournamentRoute(id));

/** @param {Standing} standing */
export function standingTags({ player, role, ban }) {
  const words = [
    role && roleName(role),
    player.guest && t('console.tag.guest'),
    player.bot && t('console.tag.bot'),
    ban && t('console.tag.banned'),
  ];
  return words.filter((word) => typeof word === 'string').map(tag);
}

/** A table whose rows are read one by one, and so wrap on a phone. @param {Promise<HTMLElement>} table */
export const entries = async (table) => h('div', { class: 'entries' }, await table);
