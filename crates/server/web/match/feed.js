// Follows a match over the socket, across reconnections, at a pace that a person can follow.
/** @import { Battle } from '../client/battle.js' */
/** @import { MatchEvent } from '../types.js' */
import { applyEvent, foldBattle, isSimultaneous } from '../client/battle.js';
import { Emitter } from '../client/emitter.js';
import { isTransient } from '../client/faults.js';
import { Feed } from '../client/feed.js';
import { Refusal, unreachable } from '../net/refusal.js';
import { forgetRematch } from '../net/session.js';
import { channel, linkDown, pushed } from '../net/socket.js';
import { showError } from '../ui/notices.js';
import { preferences } from '../ui/preferences.js';
import { isComputer } from './table.js';

const COMPUTER_PAUSE_MS = 800;
/** The player's clock is already running while the computer's shots are shown, so they get this share of it at most. */
const CLOCK_SHARE = 0.15;

/**
 * Resolves once the match has been caught up with. Later events are applied to `battle`, then emitted.
 * @param {string} match @param {AbortSignal} signal
 * @param {(isGone: boolean) => void} rewound is called if the server has lost what was received, and must abort `signal`
 */
export async function followMatch(match, signal, rewound) {
  signal.throwIfAborted();
  /** @type {Emitter} */
  const arrived = new Emitter();
  let hasRematch = false;
  pushed.listen((message) => {
    if (message.type === 'welcome') hasRematch = false;
    if (message.type === 'rematch_started' && message.match === match) hasRematch = true;
  }, signal);
  const feed = new Feed(channel, match, signal, {
    changed: () => arrived.emit(),
    rewound,
    // A restore may have taken the rematch away.
    watched: () => hasRematch || forgetRematch(match),
    // A place among the spectators may be long in coming.
    putOff: (fault) => (fault.reason === 'too_many_spectators' || !isTransient(fault)) && showError(new Refusal(fault)),
  });
  signal.addEventListener('abort', () => channel.exchange({ type: 'unwatch', match }));
  await feed.start();
  await new Promise((resolve, reject) => {
    arrived.listen(() => feed.isCurrent && resolve(null), signal);
    linkDown.listen((down) => down && reject(unreachable()), signal);
    arrived.emit();
  });

  const battle = foldBattle(match, feed.events);
  return { battle, applied: pace(battle, feed.events, arrived, signal) };
}

/** @param {Battle} battle @param {MatchEvent[]} received @param {Emitter} arrived @param {AbortSignal} signal */
function pace(battle, received, arrived, signal) {
  /** @type {Emitter<MatchEvent>} */
  const applied = new Emitter();
  let timer = 0;
  let lastShown = performance.now();
  function advance() {
    clearTimeout(timer);
    while (!signal.aborted && battle.events.length < received.length) {
      const event = received[battle.events.length];
      const wait = lastShown + pauseBefore(event, battle, received) - performance.now();
      if (wait > 0) {
        timer = window.setTimeout(advance, wait);
        return;
      }
      lastShown = performance.now();
      applyEvent(battle, event);
      applied.emit(event);
    }
  }
  arrived.listen(advance, signal);
  return applied;
}

/** @param {MatchEvent} event @param {Battle} battle @param {MatchEvent[]} received */
function pauseBefore(event, battle, received) {
  /** @param {MatchEvent} move */
  const byComputer = (move) => {
    const seat = move.kind === 'scanned' ? move.seat : move.kind === 'fired' ? move.strikes[0]?.seat : undefined;
    return seat !== undefined && isComputer(battle, seat);
  };
  if (!preferences.paced || document.hidden || isSimultaneous(battle.rules) || !byComputer(event)) return 0;
  // A bot account doesn't wait to be shown the house's shots, so its spectators would fall ever further behind.
  if (battle.created.players.every(({ bot }) => bot)) return 0;
  if (!battle.rules.timer) return COMPUTER_PAUSE_MS;
  const run =
    received.length - 1 - received.findLastIndex((earlier) => earlier.seq < event.seq && !byComputer(earlier));
  return Math.min(COMPUTER_PAUSE_MS, (battle.rules.timer * 1000 * CLOCK_SHARE) / run);
}
