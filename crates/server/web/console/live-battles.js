// Battles under way, to watch or to abort.
/** @import { MatchList, MatchSummary } from '../types.js' */
/** @import { Row } from '../ui/steady-list.js' */
/** @import { Action } from './action.js' */
/** @import { Rank } from './ranks.js' */
import { dateAndTime, t } from '../i18n/messages.js';
import { battleRow } from '../lobby/rows.js';
import { poll } from '../net/poll.js';
import { button } from '../ui/controls.js';
import { h, setText } from '../ui/dom.js';
import { SteadyList, steadily } from '../ui/steady-list.js';
import { actionButton, noteField } from './action.js';
import { read, write } from './api.js';
import { card } from './parts.js';
import { battleLink } from './screens/battle.js';

const READ_EVERY_MS = 5_000;

/** @param {string} id @param {string} title @returns {Action} */
function aborting(id, title) {
  return {
    question: t('console.abort.question', { title }),
    effect: t('console.abort.effect'),
    fields: [noteField()],
    answer: t('console.abort'),
    async run(value) {
      await write('POST', `/matches/${id}/abort`, { reason: value('reason') });
      return t('console.abort.done');
    },
  };
}

/** @param {MatchSummary} match @param {Rank} rank @returns {Row} */
export function liveRow(match, rank) {
  const row = battleRow(match);
  const abort = () => actionButton(t('console.abort'), () => aborting(match.id, row.title));
  return {
    ...row,
    detail: `${row.detail} · ${dateAndTime(match.created)}`,
    controls: () => [battleLink(t('lobby.watch'), match.id, 'button'), ...(rank.mayAbort(match) ? [abort()] : [])],
  };
}

/** @param {number} pages @param {string | null} [cursor] @returns {Promise<MatchList>} */
async function readPages(pages, cursor = null) {
  /** @type {MatchList} */
  const first = await read('/matches', { cursor });
  if (pages === 1 || !first.next) return first;
  const rest = await readPages(pages - 1, first.next);
  return { ...rest, matches: [...first.matches, ...rest.matches] };
}

/** @param {MatchList} list */
function summarise({ matches, next }) {
  if (!matches.length && !next) return t('console.live.none');
  const counts = { all: matches.length, timed: matches.filter(({ rules }) => rules.timer).length };
  return t(next ? 'console.live.first' : 'console.live.count', counts);
}

/** A list that keeps itself up to date. @param {Rank} rank @param {AbortSignal} signal */
export async function liveBattles(rank, signal) {
  const list = new SteadyList();
  const summary = h('p', { class: 'muted' });
  let pages = 1;
  const more = button(t('action.more'), () => update(pages + 1));
  /** @param {MatchList} live */
  function draw(live) {
    list.show(live.matches.map((match) => liveRow(match, rank)));
    setText(summary, summarise(live));
    more.hidden = !live.next;
  }
  /** @param {number} wanted pages */
  async function update(wanted) {
    const live = await readPages(wanted);
    if (wanted < pages || signal.aborted) return;
    pages = wanted;
    steadily(() => draw(live));
  }
  draw(await readPages(pages));
  setTimeout(() => poll(READ_EVERY_MS, signal, () => update(pages)), READ_EVERY_MS);
  return card(h('h2', {}, t('console.live')), summary, list.element, more);
}
