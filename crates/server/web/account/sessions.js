// Where the account is signed in.
/** @import { SignIn } from '../types.js' */
/** @import { Part } from './part.js' */
import { dateAndTime, t } from '../i18n/messages.js';
import { get, request } from '../net/api.js';
import { refusedWith } from '../net/refusal.js';
import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { signOut } from './entrance.js';
import { row } from './part.js';

/** @param {Part} part */
export async function sessionsPart(part) {
  /** @type {{ sessions: SignIn[] }} */
  const { sessions } = await get('/me/sessions');
  const ownFirst = sessions.toSorted((one, other) => Number(other.current) - Number(one.current));
  return h(
    'ul',
    { class: 'rows' },
    ownFirst.map((session) => sessionRow(part, session)),
  );
}

/** @param {Part} part @param {SignIn} session */
function sessionRow({ redraw }, { id, created, last_used: lastUsed, current }) {
  async function end() {
    await request('DELETE', `/me/sessions/${id}`).catch(
      (error) => refusedWith(error, 'not_found') || Promise.reject(error),
    );
    await redraw();
  }
  const used = dateAndTime(lastUsed);
  const detail = created ? t('sessions.dates', { made: dateAndTime(created), used }) : t('sessions.used', { used });
  return row(
    t(current ? 'sessions.this' : 'sessions.other'),
    detail,
    button(t('sessions.end'), current ? signOut : end),
  );
}
