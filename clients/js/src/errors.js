/** @import { ErrorCode, FaultParams, FaultReason } from '../../../schemas/protocol.js' */
/** @import { Fault } from './core.js' */
/** @import { View } from './view.js' */
import { REWOUND, UNREACHABLE, isTransient } from './core.js';

/** What all of this package's errors extend. A misused argument is a plain `TypeError`. */
export class DeepsixError extends Error {
  name = 'DeepsixError';
}

/** The server said no, over HTTP or on the socket. */
export class RefusedError extends DeepsixError {
  name = 'RefusedError';

  /** @param {Fault} fault @param {number} [status] */
  constructor({ code, reason, params, message, retry_after_ms: retryAfterMs }, status) {
    super(message ? `${message} (${code})` : code);
    this.code = /** @type {ErrorCode} */ (code);
    /** Finer than `code`. An older server may give none, and a newer one may give another. */
    this.reason = /** @type {FaultReason | null} */ (reason ?? null);
    /** @type {FaultParams} */
    this.params = params ?? {};
    /** How long the server asks the caller to wait, if it does. */
    this.retryAfterMs = retryAfterMs ?? null;
    /** The HTTP status; `null` on the socket. */
    this.status = status ?? null;
  }
}

/** The server gave no usable answer, or the session is closed. The request may or may not have worked. */
export class LinkError extends DeepsixError {
  name = 'LinkError';
}

/** The server has lost the events that a move answered, so the move was dropped. Read the match's new view. */
export class RewoundError extends DeepsixError {
  name = 'RewoundError';

  /** @param {boolean} [gone] */
  constructor(gone = false) {
    super(
      gone
        ? 'the session has no such match, or the server has lost it'
        : "the server has lost the match's latest events",
    );
    /** Whether the match is known to be lost altogether. */
    this.gone = gone;
  }
}

/** A bot's function threw, or gave a move or a layout that is not legal. */
export class BotError extends DeepsixError {
  name = 'BotError';

  /** @param {string} message @param {View} view @param {unknown} [cause] */
  constructor(message, view, cause) {
    super(`in match ${view.id}, ${message}${cause instanceof Error ? `: ${cause.message}` : ''}`, { cause });
    /** The match's id. */
    this.match = view.id;
  }
}

/** The fleets that an ended match reveals are not the sealed ones, or don't give what the server announced. */
export class BrokenSealError extends DeepsixError {
  name = 'BrokenSealError';

  /** @param {string} match */
  constructor(match) {
    super(`the seals of match ${match} don't hold; \`deepsix verify\` on its replay names the event`);
    this.match = match;
  }
}

/** @param {Fault} fault */
export function errorOf(fault) {
  if (fault === UNREACHABLE) return new LinkError('the link broke before the server answered');
  return fault === REWOUND ? new RewoundError() : new RefusedError(fault);
}

/** @param {unknown} error @param {...ErrorCode} codes @returns {error is RefusedError} */
export const isRefusal = (error, ...codes) => error instanceof RefusedError && codes.includes(error.code);

/** Whether the same request may work later. @param {unknown} error */
export const mayPass = (error) => error instanceof LinkError || (error instanceof RefusedError && isTransient(error));

/** The wait that a refusal asks for. @param {unknown} error */
export const askedWaitMs = (error) => (error instanceof RefusedError ? error.retryAfterMs : null);
