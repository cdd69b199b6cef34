/** @import { SeatedTable, Table } from './table.js' */
import { lookUp, t } from '../i18n/messages.js';
import { pushed, sendOnce } from '../net/socket.js';
import { button, toggle } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/notices.js';
import { prefer, preferences } from '../ui/preferences.js';
import { seatName } from './table.js';

const PHRASES = /** @type {const} */ (['good_luck', 'nice_shot', 'close_one', 'oops', 'well_played', 'thanks']);

/** @param {SeatedTable} table */
export function phrases({ battle }) {
  const buttons = PHRASES.map((phrase) =>
    button(t(`phrase.${phrase}`), () => sendOnce({ type: 'say', match: battle.id, phrase }), { class: 'chip' }),
  );
  return h(
    'div',
    { class: 'stack' },
    h('div', { class: 'chips', role: 'group', 'aria-label': t('phrase.group') }, buttons),
    toggle(t('phrase.mute'), '', !preferences.phrases, (muted) => prefer({ phrases: !muted })),
  );
}

/** @param {Table} table */
export function showPhrases(table) {
  pushed.listen((message) => {
    if (message.type !== 'said' || message.match !== table.battle.id) return;
    const words = lookUp(`phrase.${message.phrase}`, '');
    const own = message.seat === table.seat;
    if (words && (preferences.phrases || own))
      toast(t(own ? 'phrase.said.you' : 'phrase.said.other', { name: seatName(table.battle, message.seat), words }));
  }, table.signal);
}
