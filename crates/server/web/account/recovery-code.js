/** @import { Part } from './part.js' */
import { t } from '../i18n/messages.js';
import { request } from '../net/api.js';
import { h } from '../ui/dom.js';
import { withdrawRecoveryOffer } from '../ui/recovery-offer.js';
import { showSecret } from './part.js';
import { provenForm } from './proof.js';

/** @param {Part} part */
export function recoveryCodePart(part) {
  const { credentials } = part;
  const hasOne = credentials?.recovery_code;
  return [
    h('p', {}, t(hasOne ? 'recovery.have' : 'recovery.none')),
    provenForm(part, {
      label: t(hasOne ? 'recovery.remake' : 'recovery.make'),
      async submit(password) {
        /** @type {{ code: string }} */
        const { code } = await request('POST', '/me/recovery-code', { password });
        if (credentials) credentials.recovery_code = true;
        withdrawRecoveryOffer();
        showSecret(part, code, t('recovery.keep'));
      },
    }),
  ];
}
