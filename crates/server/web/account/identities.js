// The providers that an account signs in through, and those that it could.
/** @import { Identity, Provider } from '../types.js' */
/** @import { Part } from './part.js' */
/** @import { Change } from './proof.js' */
import { dateAndTime, t } from '../i18n/messages.js';
import { request } from '../net/api.js';
import { refusedWith } from '../net/refusal.js';
import { site } from '../net/site.js';
import { actions, button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/notices.js';
import { showAfresh } from './entrance.js';
import { row } from './part.js';
import { provenForm } from './proof.js';
import { leaveFor } from './providers.js';

/** @param {Part} part */
export function identitiesPart(part) {
  const identities = part.credentials?.identities ?? [];
  const isOnlyWayIn = !part.credentials?.password && identities.length === 1;
  const unlinked = site.providers.filter(({ id }) => identities.every(({ provider }) => provider !== id));
  return [
    h(
      'ul',
      { class: 'rows' },
      identities.map((identity) => linkedRow(part, identity, isOnlyWayIn)),
      unlinked.map((provider) => unlinkedRow(part, provider)),
    ),
    isOnlyWayIn && h('p', { class: 'muted' }, t('fault.last_credential')),
  ];
}

/** A row's button, which gives way to the form that proves the change. @param {Part} part @param {string} label @param {string} effect @param {Change} change */
function changeButton(part, label, effect, change) {
  const cancel = actions(button(t('action.cancel'), part.redraw, { class: 'button quiet' }));
  const begin = () => part.show(h('p', {}, effect), provenForm(part, change), cancel);
  return button(label, begin, { 'aria-label': change.label });
}

/** @param {Part} part @param {Identity} identity @param {boolean} isOnlyWayIn */
function linkedRow(part, { id, issuer, provider, created }, isOnlyWayIn) {
  const named = { provider: site.providers.find((each) => each.id === provider)?.name ?? issuer };
  const unlink = changeButton(part, t('provider.unlink'), t('provider.unlink.effect', named), {
    label: t('provider.unlink_named', named),
    async submit(password) {
      await request('DELETE', `/me/identities/${id}`, { password }).catch(
        (error) => refusedWith(error, 'no_such_identity') || Promise.reject(error),
      );
      toast(t('provider.unlinked', named));
      showAfresh(part.route);
    },
  });
  const detail = provider ? t('provider.since', { when: dateAndTime(created) }) : t('provider.withdrawn');
  return row(named.provider, detail, !isOnlyWayIn && unlink);
}

/** @param {Part} part @param {Provider} provider */
function unlinkedRow(part, provider) {
  const named = { provider: provider.name };
  const link = changeButton(part, t('provider.link'), t('provider.link.effect', named), {
    label: t('provider.link_named', named),
    submit: (password) => leaveFor(provider, { purpose: 'link', from: part.route }, password),
  });
  return row(provider.name, t('provider.not_linked'), link);
}
