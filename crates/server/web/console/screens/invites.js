// Codes that let people create an account.
/** @import { Action } from '../action.js' */
/** @import { Invite, Invites } from '../types.js' */
import { dateAndTime, t } from '../../i18n/messages.js';
import { get } from '../../net/api.js';
import { actions, blamedFor, button, copy, field } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { pagedTable } from '../../ui/lists.js';
import { addressOf } from '../../ui/router.js';
import { actionButton, endAfter, lengthOptions, noteField, selectField } from '../action.js';
import { read, write } from '../api.js';
import { card, entries } from '../parts.js';

const MOST_USES = 10_000;
const INVITE_DAYS = [1, 7, 30];
const USUAL_INVITE_DAYS = '7';

export async function invitesScreen() {
  const table = pagedTable({
    name: 'invites',
    columns: [t('console.column.invite'), t('column.action')],
    empty: t('console.invites.none'),
    load: (cursor) => /** @type {Promise<Invites>} */ (read('/invites', { cursor, limit: '20' })),
    rows: ({ invites }) => invites.map(row),
  });
  const [site, list] = await Promise.all([/** @type {Promise<{ sign_up: string }>} */ (get('/site')), entries(table)]);
  return card(
    h('h1', {}, t('console.tab.invites')),
    h('p', { class: 'muted' }, t(site.sign_up === 'invite' ? 'console.invites.hint' : 'console.invites.idle')),
    actions(actionButton(t('console.invite'), inviting)),
    list,
  );
}

/** @param {Invite} invite */
function row({ code, uses, used, expires }) {
  const address = addressOf(`/register/${code}`);
  const end = expires ? t('console.invite.expires', { when: dateAndTime(expires) }) : t('console.invite.endless');
  const controls = actions(
    button(t('action.copy_link'), () => copy(address)),
    actionButton(t('console.revoke'), () => revoking(code)),
  );
  return [
    [
      h('code', { class: 'secret' }, code),
      h('p', {}, `${t('console.invite.used', { used, uses })} · ${end}`),
      h('small', { class: 'address' }, address),
    ],
    Object.assign(controls, { role: 'group', ariaLabel: code }),
  ];
}

/** @returns {Action} */
function inviting() {
  const uses = h('input', { type: 'number', name: 'uses', value: 1, min: 1, max: MOST_USES, required: true });
  const lengths = lengthOptions(INVITE_DAYS);
  lengths.push(['', t('console.invite.endless')]);
  return {
    question: t('console.invite.question'),
    effect: t('console.invite.effect'),
    fields: [
      blamedFor(['invite_uses'], field(t('console.invite.uses'), uses)),
      selectField(t('console.invite.length'), 'days', lengths, USUAL_INVITE_DAYS),
      noteField(),
    ],
    answer: t('console.invite'),
    async run(value) {
      const terms = { uses: Number(value('uses')), expires: endAfter(value('days')), reason: value('reason') };
      /** @type {Invite} */
      const { code } = await write('POST', '/invites', terms);
      return t('console.invite.done', { code });
    },
  };
}

/** @param {string} code @returns {Action} */
function revoking(code) {
  return {
    question: t('console.revoke.question', { code }),
    effect: t('console.revoke.effect'),
    fields: [noteField()],
    answer: t('console.revoke'),
    async run(value) {
      await write('DELETE', `/invites/${encodeURIComponent(code)}`, { reason: value('reason') });
      return t('console.revoke.done');
    },
  };
}
