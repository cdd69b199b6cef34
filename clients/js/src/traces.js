// Decides whether a command that is not safe to repeat worked, although its reply was lost.
/** @import { Activity, Challenge, Command, Mode, Reply, Room } from '../../../schemas/protocol.js' */
/** @import { View } from './view.js' */

/**
 * How things stand for a player.
 * @typedef {object} Situation
 * @property {Activity | null} activity
 * @property {View[]} views
 * @property {Challenge[]} challenges
 * @property {Room[]} rooms of days, and only where the command makes one
 */

/** The modes of the matches that a ticket finds. @type {Mode[]} */
export const QUEUE_MODES = ['ranked', 'casual', 'weekly'];

/** @template {{ id: string }} T @param {T[]} earlier @param {T[]} later */
const added = (earlier, later) => later.filter(({ id }) => earlier.every((old) => old.id !== id));

/**
 * The reply that the command would have had, if its effect shows.
 * @param {Command} command @param {Situation} before @param {Situation} now @returns {Reply | undefined}
 */
export function replyFromTraces(command, before, now) {
  /** @param {Mode[]} modes @param {number} [seat] @param {string} [opponent] */
  const begun = (modes, seat, opponent) =>
    added(before.views, now.views).find(
      (view) =>
        modes.includes(view.created.mode) &&
        view.seat !== null &&
        view.seat === (seat ?? view.seat) &&
        view.opponent.id === (opponent ?? view.opponent.id),
    );
  /** @param {View | undefined} view */
  const naming = (view) => view && { match: view.id };

  switch (command.type) {
    case 'queue_join':
      return (now.activity?.kind === 'queue' && before.activity?.kind !== 'queue') || begun(QUEUE_MODES)
        ? {}
        : undefined;
    case 'room_create': {
      const code = roomCodes(now, command.days).find((code) => !roomCodes(before, command.days).includes(code));
      // Only a listed room can be joined before its host knows the code.
      return code ? { code } : naming(command.listed ? begun(['room'], 0) : undefined);
    }
    case 'room_join':
      return naming(begun(['room'], 1));
    case 'bot_start':
      return naming(begun(['bot']));
    case 'local_start':
      return naming(begun(['local']));
    case 'campaign_start':
      return naming(begun(['campaign']));
    case 'daily_start': {
      const view = begun(['daily']);
      return view && { match: view.id, counted: !view.created.practice };
    }
    case 'challenge': {
      const made = added(before.challenges, now.challenges).find(({ to }) => to.id === command.player);
      return made ? { challenge: made.id } : naming(begun(['challenge'], 0, command.player));
    }
    case 'challenge_accept':
    case 'challenge_cancel': {
      const closed = added(now.challenges, before.challenges).find(({ id }) => id === command.challenge);
      if (!closed) return undefined;
      if (command.type === 'challenge_accept') return naming(begun(['challenge'], 1, closed.from.id));
      return begun(['challenge'], 0, closed.to.id) ? undefined : {};
    }
    default:
      return undefined;
  }
}

/** @param {Situation} situation @param {number | null | undefined} days */
function roomCodes({ activity, rooms }, days) {
  if (days) return rooms.filter((room) => room.days === days).map(({ code }) => code);
  return activity?.kind === 'room' && !activity.days ? [activity.code] : [];
}
