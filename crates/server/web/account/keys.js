// Keys, with which a program plays as the account.
/** @import { Key } from '../types.js' */
/** @import { Part } from './part.js' */
import { dateAndTime, t } from '../i18n/messages.js';
import { get, request } from '../net/api.js';
import { refusedWith } from '../net/refusal.js';
import { blamedFor, button, field } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { row, showSecret } from './part.js';
import { provenForm } from './proof.js';

/** @param {Part} part */
export async function keysPart(part) {
  /** @type {{ keys: Key[] }} */
  const { keys } = await get('/me/keys');
  const name = h('input', { name: 'key_name', required: true, autocomplete: 'off' });
  return [
    h('p', { class: 'muted' }, t('keys.pitch')),
    h(
      'ul',
      { class: 'rows' },
      keys.map((key) => keyRow(part, key)),
    ),
    provenForm(part, {
      label: t('keys.make'),
      before: blamedFor(['text_length', 'text_character'], field(t('keys.name'), name)),
      async submit(password, value) {
        /** @type {{ token: string }} */
        const { token } = await request('POST', '/me/keys', { name: value('key_name'), password });
        showSecret(part, token, t('keys.keep'));
      },
    }),
  ];
}

/** @param {Part} part @param {Key} key */
function keyRow({ redraw }, { id, name, created, last_used: used }) {
  async function revoke() {
    if (!(await ask(t('keys.revoke.question', { name }), h('p', {}, t('keys.revoke.effect')), t('keys.revoke'))))
      return;
    await request('DELETE', `/me/keys/${id}`).catch(
      (error) => refusedWith(error, 'not_found') || Promise.reject(error),
    );
    await redraw();
  }
  const detail = t('keys.dates', { made: dateAndTime(created), used: dateAndTime(used) });
  return row(name, detail, button(t('keys.revoke'), revoke, { 'aria-label': t('keys.revoke_named', { name }) }));
}
