/** @import { Params } from '../i18n/messages.js' */
import { UNREACHABLE } from '../client/faults.js';
import { dateAndTime, inTime, lookUp, t } from '../i18n/messages.js';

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

export const unreachable = () => new Refusal(UNREACHABLE);

export const noSuchPage = () => new Refusal({ code: 'not_found', reason: 'no_such_page' });
