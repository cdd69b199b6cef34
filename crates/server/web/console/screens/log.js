import { t } from '../../i18n/messages.js';
import { h } from '../../ui/dom.js';
import { logList } from '../log-list.js';
import { card } from '../parts.js';

export async function logScreen() {
  return card(
    h('h1', {}, t('console.tab.log')),
    h('p', { class: 'muted' }, t('console.log.hint')),
    await logList(null),
  );
}
