// Follows a match over the socket, across reconnections, at a pace that a person can follow.
/** @import { Battle } from '../client/battle.js' */
/** @import { MatchEvent } from '../types.js' */
import { applyEvent, foldBattle, isSimultaneous } from '../client/battle.js';
import { Emitter } from '../client/emitter.js';
import { backOff, isShed, refusedWith, unreachable } from '../net/refusal.js';
import { forgetRematch } from '../net/session.js';
import { link, linkDown, pushed, send, sendOnce } from '../net/socket.js';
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
  /** @type {MatchEvent[]} */
  const received = [];
  /** @type {Emitter} */
  const arrived = new Emitter();
  let hasRematch = false;
  let links = 0;
  pushed.listen((message) => {
    if (message.type === 'welcome') links++;
    if (message.type === 'rematch_started' && message.match === match) hasRematch = true;
    if (message.type !== 'events' || message.match !== match) return;
    for (const event of message.events) {
      if (event.seq === received.length + 1) received.push(event);
      else if (event.seq <= received.length && event.time !== received[event.seq - 1].time) return rewound(false);
    }
    arrived.emit();
  }, signal);

  /** Asks for the last event held too, whose time shows whether the history is the same. @param {typeof send} sender */
  async function watch(sender) {
    const held = received.length;
    hasRematch = false;
    const { seq } = await sender({ type: 'watch', match, after: Math.max(0, held - 1) });
    signal.throwIfAborted();
    // A restore may have taken the rematch away.
    if (!hasRematch) forgetRematch(match);
    if ((seq ?? held) < held) rewound(false);
    return seq ?? 1;
  }

  async function firstWatch() {
    for (let refusals = 0; ; refusals++) {
      try {
        return await watch(send);
      } catch (error) {
        if (!isShed(error)) throw error;
        await backOff(error, refusals);
        signal.throwIfAborted();
      }
    }
  }

  async function rewatch() {
    const ownLink = links;
    for (let refusals = 0; link.online && links === ownLink && !signal.aborted; refusals++) {
      try {
        return await watch(sendOnce);
      } catch (error) {
        if (signal.aborted) return;
        if (!refusedWith(error, 'unavailable', 'rate_limited'))
          return refusedWith(error, 'not_found') ? rewound(true) : showError(error);
        // A place among the spectators may be long in coming.
        if (refusals === 0 && refusedWith(error, 'too_many_spectators')) showError(error);
        await backOff(error, refusals);
      }
    }
  }

  signal.throwIfAborted();
  // If this fails the link has gone, and the watch with it.
  signal.addEventListener('abort', () => sendOnce({ type: 'unwatch', match }).catch(() => {}));
  const seq = await firstWatch();
  await new Promise((resolve, reject) => {
    arrived.listen(() => received.length >= seq && resolve(null), signal);
    linkDown.listen((down) => down && reject(unreachable()), signal);
    arrived.emit();
  });
  pushed.listen((message) => message.type === 'welcome' && rewatch(), signal);

  const battle = foldBattle(match, received);
  return { battle, applied: pace(battle, received, arrived, signal) };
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
  if (!battle.rules.timer) return COMPUTER_PAUSE_MS;
  const run =
    received.length - 1 - received.findLastIndex((earlier) => earlier.seq < event.seq && !byComputer(earlier));
  return Math.min(COMPUTER_PAUSE_MS, (battle.rules.timer * 1000 * CLOCK_SHARE) / run);
}
