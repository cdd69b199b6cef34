/** @import { Replay } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { icon } from '../art/icons.js';
import { SEATS, foldBattle, hadShots } from '../client/battle.js';
import { clamp } from '../client/squares.js';
import { narrate } from '../game/story.js';
import { matchTitle } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { sealVerdict } from '../match/result.js';
import { seatName, voiceOf } from '../match/table.js';
import { occasion, tournamentLink } from '../match/tournament.js';
import { Waters } from '../match/waters.js';
import { get } from '../net/api.js';
import { movesOf } from '../review/moves.js';
import { Study } from '../review/study.js';
import { loadAssets } from '../ui/assets.js';
import { actions, button, copy, link, primary } from '../ui/controls.js';
import { every, h, setText } from '../ui/dom.js';
import { addressOf, redirect } from '../ui/router.js';

const AUTOPLAY_MS = 700;

/** @type {Screen} */
export async function replayScreen([id = '', start, ...view], signal) {
  const [replay] = await Promise.all([
    /** @type {Promise<Replay>} */ (get(`/matches/${encodeURIComponent(id)}`)),
    loadAssets('review'),
  ]);
  const whole = foldBattle(replay.match.id, replay.events);
  if (!whole.ended) {
    redirect(`/match/${id}`);
    return h('div');
  }
  const moves = movesOf(whole);
  const table = { battle: whole, seat: null, signal };
  const waters = SEATS.map((owner) => new Waters(table, owner));
  const caption = h('p', { class: 'caption', 'aria-live': 'polite' });
  const study = hadShots(whole) ? new Study({ ...table }, view, () => controls.redraw()) : null;

  /** @param {number} position @param {boolean} stepped */
  function show(position, stepped) {
    const move = moves[position];
    // Borrowing the end shows both fleets throughout.
    const { sides, ...then } = foldBattle(whole.id, replay.events.slice(0, move.seq));
    table.battle = {
      ...then,
      ended: whole.ended,
      sides: sides.map((side, seat) => ({ ...side, layout: whole.sides[seat].layout })),
    };
    study?.show(position, stepped);
    for (const side of waters) {
      side.element.hidden = Boolean(study?.showsHeat);
      side.update(stepped ? move : undefined);
    }
    setText(
      caption,
      [t('replay.position', { move: position + 1, moves: moves.length }), ...narrate(move, voiceOf(table))].join(' '),
    );
  }

  const controls = transport({
    last: moves.length - 1,
    start: Number(start) || 0,
    show,
    routeOf: (position) => ['/replay', id, position, ...(study?.view ?? [])].join('/'),
    isHeld: () => Boolean(study?.isWaiting),
    signal,
  });
  const title = t('replay.title', { one: seatName(whole, 0), other: seatName(whole, 1) });
  return h(
    'section',
    { class: 'fight replay' },
    h(
      'div',
      { class: 'status' },
      h(
        'div',
        {},
        occasion(whole.created, t('replay.occasion', { title: matchTitle(whole.created) })),
        h('h1', {}, title),
      ),
    ),
    controls.element,
    study?.elements,
    waters.map((side) => side.element),
    h(
      'div',
      { class: 'card wide stack' },
      caption,
      whole.ended.reveal[0] && sealVerdict(whole, SEATS),
      actions(
        study && link(t('review.action'), `/review/${whole.id}`, 'button'),
        tournamentLink(whole.created, 'button'),
        button(t('replay.download'), () => download(replay)),
        button(t('action.copy_link'), () => copy(addressOf(`/replay/${id}`))),
      ),
    ),
  );
}

/**
 * @param {object} replay
 * @param {number} replay.last
 * @param {number} replay.start
 * @param {(position: number, stepped: boolean) => void} replay.show
 * @param {(position: number) => string} replay.routeOf
 * @param {() => boolean} replay.isHeld whether playing must wait at this position
 * @param {AbortSignal} replay.signal
 */
function transport({ last, start, show, routeOf, isHeld, signal }) {
  let position = clamp(Math.trunc(start), 0, last);
  let playing = false;
  /** @param {number} wanted @param {boolean} [keepPlaying] */
  function seek(wanted, keepPlaying = false) {
    const stepped = wanted === position + 1 && wanted <= last;
    position = slider.valueAsNumber = clamp(wanted, 0, last);
    playing = keepPlaying && position < last;
    setText(playButton, t(playing ? 'replay.pause' : 'replay.play'));
    show(position, stepped);
  }
  /** Keeps the place in the address, for a reload. @param {number} wanted @param {boolean} [keepPlaying] */
  function go(wanted, keepPlaying) {
    seek(wanted, keepPlaying);
    history.replaceState(null, '', `#${routeOf(position)}`);
  }
  /** @type {HTMLInputElement} */
  const slider = h('input', {
    type: 'range',
    max: last,
    'aria-label': t('replay.move'),
    oninput: () => seek(slider.valueAsNumber),
    onchange: () => go(position),
  });
  const playButton = primary(t('replay.play'), () => go(position === last ? 0 : position, !playing));
  /** @param {'first' | 'back' | 'forward' | 'last'} glyph @param {() => number} wanted */
  const step = (glyph, wanted) => button(icon(glyph), () => go(wanted()), { 'aria-label': t(`replay.${glyph}`) });
  every(AUTOPLAY_MS, signal, () => playing && !isHeld() && go(position + 1, true));
  seek(position);
  const element = h(
    'div',
    { class: 'transport wide' },
    step('first', () => 0),
    step('back', () => position - 1),
    playButton,
    step('forward', () => position + 1),
    step('last', () => last),
    slider,
  );
  return { element, redraw: () => go(position, playing) };
}

/** @param {Replay} replay */
function download(replay) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(replay)], { type: 'application/json' }));
  h('a', { href, download: `deepsix-${replay.match.id}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
