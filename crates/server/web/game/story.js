// Events in plain words, for the log and for screen readers.
/** @import { EventOf, MatchEvent, Strike } from '../types.js' */
import { shipName } from './layout.js';
import { count } from './words.js';

/**
 * @typedef {object} Voice
 * @property {string[]} names by seat
 * @property {(at: string) => string} square
 */

/** @type {Record<string, string>} */
const ABORTS = {
  resigned: 'A player left before the first shot.',
  not_ready: 'A fleet was not ready in time.',
  timeout: 'Both sides ran out of time.',
  idle: 'Nobody moved for a day.',
  too_long: 'The battle went on too long.',
  server: 'The server could not go on with it.',
};

/** @param {MatchEvent} event @param {Voice} voice @returns {string[]} */
export function narrate(event, voice) {
  const { names, square } = voice;
  switch (event.kind) {
    case 'sealed':
      return [`${names[event.seat]} sealed the fleet: ${event.commitment.slice(0, 8)}…`];
    case 'started':
      return [event.first == null ? 'Both sides fire at once.' : `First shot: ${names[event.first]}.`];
    case 'locked':
      return [`${names[event.seat]} locked in a salvo.`];
    case 'fired':
      return event.strikes.map((strike) => narrateStrike(strike, voice));
    case 'scanned':
      return [`${names[event.seat]} swept ${square(event.at)} by radar: ${count(event.count, 'ship square')}.`];
    case 'timed_out':
      return event.seats.map((seat) => `${names[seat]} ran out of time.`);
    case 'resumed':
      return ['The server is back, and the clock starts afresh.'];
    case 'ended':
      return [describeEnd(event, names)];
    default:
      return [];
  }
}

/** @param {Strike} strike @param {Voice} voice */
function narrateStrike({ seat, shots }, { names, square }) {
  if (shots[0]?.weapon === 'mine') return `The mine fired back at ${square(shots[0].at)}: ${outcome(shots[0])}.`;
  const parts = shots.map((shot) => {
    const weapon = shot.weapon === 'cannon' ? '' : `the ${shot.weapon} `;
    return `${weapon}at ${square(shot.at)}: ${outcome(shot)}`;
  });
  return `${names[seat]} fired ${parts.join('; ')}.`;
}

/** @param {Strike['shots'][number]} shot */
function outcome({ intercepted, impacts }) {
  if (intercepted) return 'shot down';
  if (impacts.length === 0) return 'nothing struck';
  const hits = impacts.filter(({ result }) => result === 'hit' || result === 'sunk').length;
  const sunk = impacts.flatMap(({ len }) => (len ? [`${shipName(len)} sunk`] : []));
  const parts = [
    ...(hits > sunk.length ? [hits === 1 ? 'hit' : `${hits} hits`] : []),
    ...sunk,
    ...(impacts.some(({ result }) => result === 'mine') ? ['a mine'] : []),
  ];
  return parts.join(', ') || 'miss';
}

/** @param {EventOf<'ended'>} ended @param {string[]} names */
export function describeEnd({ winner, reason, cause }, names) {
  if (reason === 'aborted') return ABORTS[cause ?? ''] ?? 'The battle was called off.';
  if (winner == null) return 'Both fleets went down together.';
  if (reason === 'resigned') return `${names[1 - winner]} resigned.`;
  if (reason === 'timeout') return `${names[1 - winner]} ran out of time three times running.`;
  if (reason === 'abandoned') return `${names[1 - winner]} abandoned the battle.`;
  return `${names[winner]} sank the last ship.`;
}
