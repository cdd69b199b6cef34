/** @import { Phrase } from '../types.js' */
/** @import { SeatedTable, Table } from './table.js' */
import { pushed, send } from '../net/socket.js';
import { button, toggle } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/notices.js';
import { prefer, preferences } from '../ui/preferences.js';
import { voiceOf } from './table.js';

/** @type {Map<Phrase, string>} */
const PHRASES = new Map([
  ['good_luck', 'Good luck'],
  ['nice_shot', 'Nice shot'],
  ['close_one', 'Close one'],
  ['oops', 'Oops'],
  ['well_played', 'Well played'],
  ['thanks', 'Thanks'],
]);

/** @param {SeatedTable} table */
export function phrases({ battle }) {
  const buttons = [...PHRASES].map(([phrase, label]) =>
    button(label, () => send({ type: 'say', match: battle.id, phrase }), { class: 'chip' }),
  );
  return h(
    'div',
    { class: 'stack' },
    h('div', { class: 'chips', role: 'group', 'aria-label': 'Say' }, buttons),
    toggle('Mute the opponent', '', !preferences.phrases, (muted) => prefer({ phrases: !muted })),
  );
}

/** @param {Table} table */
export function showPhrases(table) {
  pushed.listen((message) => {
    if (message.type !== 'said' || message.match !== table.battle.id) return;
    const words = PHRASES.get(message.phrase);
    if (words && (preferences.phrases || message.seat === table.seat))
      toast(`${voiceOf(table).names[message.seat]}: “${words}”`);
  }, table.signal);
}
