// Events in plain words, for the log and for screen readers.
/** @import { Params } from '../i18n/messages.js' */
/** @import { EventOf, MatchEvent, Strike } from '../types.js' */
import { listOf, lookUp, t } from '../i18n/messages.js';
import { shipName } from './words.js';

/**
 * @typedef {object} Voice
 * @property {string[]} names by seat
 * @property {number | null} you the seat that is spoken to, and not of
 * @property {(at: string) => string} square
 * @property {number[]} unsealed the seats whose fleets are not sealed
 */

/** @typedef {'sealed' | 'first' | 'locked' | 'fired' | 'scanned' | 'timed_out' | 'resigned' | 'timeout' | 'abandoned' | 'sunk' | 'not_ready'} Deed */

/** @param {Deed} deed @param {number} seat @param {Voice} voice @param {Params} [params] */
function tell(deed, seat, { names, you }, params) {
  return t(`story.${deed}.${seat === you ? 'you' : 'other'}`, { name: names[seat], ...params });
}

/** @param {MatchEvent} event @param {Voice} voice @returns {string[]} */
export function narrate(event, voice) {
  switch (event.kind) {
    case 'sealed':
      return [tell('sealed', event.seat, voice, { seal: event.commitment.slice(0, 8) })];
    case 'started':
      return [event.first == null ? t('story.simultaneous') : tell('first', event.first, voice)];
    case 'locked':
      return [tell('locked', event.seat, voice)];
    case 'fired':
      return event.strikes.map((strike) => narrateStrike(strike, voice));
    case 'scanned':
      return [tell('scanned', event.seat, voice, { square: voice.square(event.at), count: event.count })];
    case 'timed_out':
      return event.seats.map((seat) => tell('timed_out', seat, voice));
    case 'resumed':
      return [t('story.resumed')];
    case 'ended':
      return [describeEnd(event, voice)];
    default:
      return [];
  }
}

/** @param {Strike} strike @param {Voice} voice */
function narrateStrike({ seat, shots }, voice) {
  const told = shots.map((shot) =>
    t(`story.shot.${shot.weapon}`, { square: voice.square(shot.at), outcome: outcome(shot) }),
  );
  return shots[0]?.weapon === 'mine' ? told[0] : tell('fired', seat, voice, { shots: told.join('; ') });
}

/** @param {Strike['shots'][number]} shot */
function outcome({ intercepted, impacts }) {
  if (intercepted) return t('outcome.intercepted');
  if (impacts.length === 0) return t('outcome.nothing');
  const hits = impacts.filter(({ result }) => result === 'hit' || result === 'sunk').length;
  const sunk = impacts.flatMap(({ len }) => (len ? [describeSinking([len])] : []));
  const parts = [
    ...(hits > sunk.length ? [hits === 1 ? t('outcome.hit') : t('outcome.hits', { count: hits })] : []),
    ...sunk,
    ...(impacts.some(({ result }) => result === 'mine') ? [t('outcome.mine')] : []),
  ];
  return parts.join(', ') || t('outcome.miss');
}

/** @param {number[]} lengths */
const nameShips = (lengths) => ({ ships: listOf(lengths.map(shipName)), count: lengths.length });

/** @param {number[]} lengths */
export const describeSinking = (lengths) => t('outcome.sunk', nameShips(lengths));

/** @param {number[]} lengths */
export const describeOwnLoss = (lengths) => t('story.own_loss', nameShips(lengths));

/** @param {EventOf<'ended'>} ended @param {Voice} voice */
export function describeEnd({ winner, reason, cause }, voice) {
  if (cause === 'not_ready' && voice.unsealed.length)
    return voice.unsealed.map((seat) => tell('not_ready', seat, voice)).join(' ');
  if (reason === 'aborted') return lookUp(`abort.${cause}`, t('abort.unknown'));
  if (winner == null) return t('story.draw');
  if (reason === 'resigned' || reason === 'timeout' || reason === 'abandoned') return tell(reason, 1 - winner, voice);
  return tell('sunk', winner, voice);
}
