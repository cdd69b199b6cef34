// What the reviews of a player's rated battles add up to.
/** @import { PeekingLead, Shooting } from './types.js' */
import { number, signed, t } from '../i18n/messages.js';
import { h } from '../ui/dom.js';
import { stats } from '../ui/lists.js';
import { card, recordLink } from './parts.js';

/** @param {Shooting} shooting */
export function shootingCard({ battles, accuracy, luck, evidence, listed }) {
  return card(
    h('h2', {}, t('console.shooting')),
    stats([
      [t('console.shooting.battles'), number(battles)],
      [t('console.shooting.accuracy'), number(accuracy)],
      [t('console.shooting.luck'), signed(luck)],
      // Rounding up could show the 100 that makes a lead, for a player who is none.
      [t('console.shooting.evidence'), number(Math.floor(evidence))],
    ]),
    listed && h('p', { class: 'notice' }, t('console.shooting.listed')),
    h('p', { class: 'muted' }, t('console.shooting.hint')),
  );
}

/** @param {PeekingLead} lead */
export function describePeeking({ player, shooting: { battles, accuracy, luck, evidence } }) {
  const figures = t('console.peeking.figures', {
    evidence: Math.floor(evidence),
    accuracy,
    luck: signed(luck),
    battles: t('profile.battles', { count: battles }),
  });
  return h('li', {}, h('p', { class: 'deed' }, recordLink(player)), h('p', { class: 'muted' }, figures));
}
