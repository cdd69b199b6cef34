// Which refusals pass by themselves, and how long to wait for that.

/**
 * A refusal of the server's, or one of the two below.
 * @typedef {object} Fault
 * @property {string} code
 * @property {string | null} [reason]
 * @property {Record<string, string | number> | null} [params]
 * @property {string} [message]
 * @property {number | null} [retry_after_ms]
 */

const LONGEST_BACK_OFF_MS = 8_000;
const LONGEST_ASKED_WAIT_MS = 60_000;

/** There was no answer, so the request may or may not have worked. */
export const UNREACHABLE = { code: 'unavailable', reason: 'unreachable' };
/** The move was dropped, since the server has lost the events that it answered. */
export const REWOUND = { code: 'rewound' };

/** Whether the server only put a request off, being busy. A cap that is reached is another matter. @param {Pick<Fault, 'reason'>} fault */
export const isShed = ({ reason }) => reason === 'too_often' || reason === 'workers_busy';

/** Whether the same request may work later. @param {Fault} fault */
export const isTransient = ({ code }) => code === 'unavailable' || code === 'rate_limited';

/** Resolves after that time, or as soon as `signal` aborts. @param {number} ms @param {AbortSignal} [signal] @returns {Promise<void>} */
export function pause(ms, signal) {
  return new Promise((resolve) => {
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', end);
    function end() {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    }
  });
}

/**
 * The wait that the server asked for, and then a jittered back-off.
 * @param {number | null | undefined} askedMs @param {number} earlierRefusals @param {number} [firstMs]
 */
export function backOffMs(askedMs, earlierRefusals, firstMs = 500) {
  const ceiling = Math.min(firstMs * 2 ** earlierRefusals, LONGEST_BACK_OFF_MS);
  return Math.min(askedMs ?? 0, LONGEST_ASKED_WAIT_MS) + (ceiling * (1 + Math.random())) / 2;
}
