/** @import { Params } from '../i18n/messages.js' */
import { inTime, lookUp, t } from '../i18n/messages.js';

/** An error whose message is fit to show. It is worded here: the server's own words are for programmers. */
export class Refusal extends Error {
  /** Whether an earlier copy of the command went unanswered, and so may have worked. */
  resent = false;

  /** @param {{ code: string, reason?: string | null, params?: object | null, retry_after_ms?: number | null }} fault */
  constructor({ code, reason, params, retry_after_ms: waitMs }) {
    const values = /** @type {Params} */ (params ?? {});
    const cause = lookUp(`fault.${reason}`, lookUp(`fault.${code}`, t('fault.unknown')), values);
    super(waitMs ? `${cause} ${t('fault.retry', { when: inTime(waitMs) })}` : cause);
    this.code = code;
    this.reason = reason ?? code;
    this.params = values;
  }
}

/** @param {unknown} error @param {...string} words codes or reasons @returns {error is Refusal} */
export function refusedWith(error, ...words) {
  return error instanceof Refusal && (words.includes(error.code) || words.includes(error.reason));
}

export const unreachable = () => new Refusal({ code: 'unavailable', reason: 'unreachable' });

export const noSuchPage = () => new Refusal({ code: 'not_found', reason: 'no_such_page' });
