// A position to solve: only what its shooter knew, until a square has been picked.
/** @import { Battle } from '../../client/battle.js' */
import { t } from '../../i18n/messages.js';
import { actions, link } from '../../ui/controls.js';
import { fill, h, setText } from '../../ui/dom.js';
import { rulesSummary, tabs } from '../../ui/lists.js';
import { toast } from '../../ui/notices.js';
import { settle } from '../../ui/settle.js';
import { judgement } from '../judgement.js';
import { heatRoute, placeOf, shootersOf, tryRoute } from '../moves.js';
import { readerOf } from '../reader.js';
import { noSuchMove, readAnswer } from '../source.js';
import { TargetGrid } from '../target-grid.js';
import { failureNote, waitingNote } from '../waiting.js';

/** @param {Battle} battle @param {number} seq @param {number} seat @param {AbortSignal} signal */
export function tryScreen(battle, seq, seat, signal) {
  const shooters = battle.events.filter((event) => event.seq === seq).flatMap(shootersOf);
  if (!shooters.includes(seat)) throw noSuchMove();
  const { names, you } = readerOf(battle);
  const grid = new TargetGrid({ battle, seat, signal }, seat);
  const prompt = h('p', { class: 'muted' }, t('review.try.prompt'));
  const findings = h('div', { class: 'stack', 'aria-live': 'polite' });
  let picked = '';

  /** @param {string} at */
  function pick(at) {
    if (!grid.isOpen(at)) return toast(t('review.try.closed'));
    const isFirst = !findings.querySelector('table');
    picked = at;
    grid.show(seq, null, at);
    fill(findings, waitingNote());
    const isWanted = () => picked === at && !signal.aborted;
    const retry = () => {
      grid.board.cursorCell.focus({ preventScroll: true });
      pick(at);
    };
    readAnswer(battle.id, seq, seat).then(
      (answer) => {
        if (!isWanted()) return;
        grid.show(seq, answer, at);
        fill(findings, judgement(answer, at));
        setText(prompt, `${t('review.heat.hint')} ${t('review.try.again')}`);
        if (!isFirst) return;
        // The second half of a double tap must not replace the pick.
        settle();
        findings.scrollIntoView({ block: 'nearest' });
      },
      (error) => isWanted() && fill(findings, failureNote(error, retry)),
    );
  }

  grid.show(seq, null);
  grid.board.onPick = pick;
  grid.element.classList.add('armed');
  // The server works while the player thinks. A failure is met again, and shown, at the pick.
  readAnswer(battle.id, seq, seat).catch(() => {});
  const mover = t(seat === you ? 'review.to_move.you' : 'review.to_move.other', { name: names[seat] });
  /** @type {[string, string][]} */
  const sides = shooters.map((shooter) => [tryRoute(battle, seq, shooter), names[shooter]]);
  return h(
    'section',
    { class: 'fight trial' },
    h(
      'div',
      { class: 'status' },
      h(
        'div',
        {},
        h('p', { class: 'eyebrow' }, t('review.try.occasion', { number: placeOf(battle, seq) + 1, mover })),
        h('h1', {}, t('review.try.title')),
      ),
    ),
    h(
      'div',
      { class: 'position wide' },
      grid.element,
      h(
        'div',
        { class: 'card stack' },
        findings,
        prompt,
        sides.length > 1 && tabs(t('review.whose'), sides, tryRoute(battle, seq, seat)),
        actions(
          link(t('review.action'), `/review/${battle.id}`, 'button'),
          link(t('review.try.replay'), heatRoute(battle, seq, seat), 'button'),
        ),
        h('details', {}, h('summary', {}, t('review.try.rules')), rulesSummary(battle.created)),
      ),
    ),
  );
}
