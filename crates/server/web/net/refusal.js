/** @import { Params } from '../i18n/messages.js' */
import { dateAndTime, inTime, lookUp, t } from '../i18n/messages.js';

const FIRST_RETRY_MS = 500;
const LONGEST_BACK_OFF_MS = 8_000;

/** An error whose message is fit to show. It is worded here: the server's own words are for programmers. */
export class Refusal extends Error {
  /** Whether an earlier copy of the command went unanswered, and so may have worked. */
  resent = false;

  /** @param {{ code: string, reason?: string | null, params?: object | null, retry_after_ms?: number | null }} fault */
  constructor({ code, reason, params, retry_after_ms: waitMs }) {
    const values = /** @type {Params} */ (params ?? {});
    const cause = lookUp(`fault.${reason}`, lookUp(`fault.${code}`, t('fault.unknown')), values);
    const sentences = code === 'banned' ? [cause, ...banTerms(values)] : [cause];
    if (waitMs) sentences.push(t('fault.retry', { when: inTime(waitMs) }));
    super(sentences.join(' '));
    this.code = code;
    this.reason = reason ?? code;
    this.params = values;
    this.waitMs = waitMs ?? 0;
  }
}

/** When a ban ends, and why it was given. @param {Params} params the fault's */
export function banTerms({ reason, until }) {
  const end = until ? t('ban.until', { when: dateAndTime(Number(until)) }) : t('ban.no_end');
  return reason ? [end, t('ban.reason', { reason })] : [end];
}

/** @param {unknown} error @param {...string} words codes or reasons @returns {error is Refusal} */
export function refusedWith(error, ...words) {
  return error instanceof Refusal && (words.includes(error.code) || words.includes(error.reason));
}

/** Whether the server only put a request off, being busy. A cap that is reached is another matter. @param {unknown} error @returns {error is Refusal} */
export const isShed = (error) => refusedWith(error, 'too_often', 'workers_busy');

/** Waits as the server asked, and then a jittered back-off. @param {Refusal} refusal @param {number} earlierRefusals */
export function backOff({ waitMs }, earlierRefusals) {
  const ceiling = Math.min(FIRST_RETRY_MS * 2 ** earlierRefusals, LONGEST_BACK_OFF_MS);
  return new Promise((resolve) => setTimeout(resolve, waitMs + (ceiling * (1 + Math.random())) / 2));
}

export const unreachable = () => new Refusal({ code: 'unavailable', reason: 'unreachable' });

export const noSuchPage = () => new Refusal({ code: 'not_found', reason: 'no_such_page' });
