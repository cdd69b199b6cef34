// Taking a player's data away, and having it deleted. A guest can do both.
/** @import { Part } from './part.js' */
import { t } from '../i18n/messages.js';
import { getFile, request } from '../net/api.js';
import { actions, button } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { settle } from '../ui/settle.js';
import { leave } from './entrance.js';
import { provenForm } from './proof.js';

/** Long enough for a browser that first asks where to save. */
const FILE_KEPT_MS = 60_000;

/** @param {Part} part */
export function exportPart({ player }) {
  // A plain link can't carry the token.
  async function download() {
    const href = URL.createObjectURL(await getFile('/me/export'));
    h('a', { href, download: `deepsix-${player.name}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), FILE_KEPT_MS);
    settle();
  }
  return [h('p', {}, t('export.pitch')), actions(button(t('export.action'), download))];
}

/** @param {Part} part */
export function deletionPart(part) {
  return [
    h('p', {}, t('deletion.effect')),
    provenForm(part, {
      label: t('deletion.action'),
      async submit(password) {
        if (!(await ask(t('deletion.question'), h('p', {}, t('deletion.warning')), t('deletion.confirm')))) return;
        await request('DELETE', '/me', { password });
        leave(t('deletion.done'));
      },
    }),
  ];
}
