// Follows the best live battle, and then the next.
/** @import { Lobby } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { remember } from '../client/recent.js';
import { LOBBY_POLL_MS } from '../game/lobby.js';
import { t } from '../i18n/messages.js';
import { request } from '../net/api.js';
import { poll } from '../net/poll.js';
import { refusedWith } from '../net/refusal.js';
import { currentPlayer, ensurePlayer } from '../net/session.js';
import { actions, button, enable, link } from '../ui/controls.js';
import { fill, focusOn, h, setText } from '../ui/dom.js';
import { setTitle } from '../ui/router.js';
import { settle } from '../ui/settle.js';
import { stageMatch } from './match.js';

/** How long a result stays before the next battle is looked for. */
const RESULT_MS = 10_000;

/** @type {Screen} */
export function watchScreen(_, signal) {
  setTitle(t('watch.title'));
  return new Gallery(signal).element;
}

class Gallery {
  #news = h('p', { role: 'status' });
  #next = button(t('watch.next'), () => this.#seek(), { hidden: true });
  #bar = h('div', { class: 'advice gallery', hidden: true }, this.#news, this.#next);
  #hint = h('p', { role: 'status' }, t('app.loading'));
  #seat = h(
    'div',
    {},
    h(
      'section',
      { class: 'card narrow centred stack' },
      h('h1', {}, t('watch.title')),
      this.#hint,
      actions(link(t('action.home'), '/', 'button')),
    ),
  );
  element = h('div', { class: 'stack', 'data-own-title': true }, this.#bar, this.#seat);
  /** Those that have ended, which the lobby may still list for a moment. @type {Map<string, boolean>} */
  #over = new Map();
  #watching = new AbortController();
  #seeking = new AbortController();
  #lingering = 0;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
    this.#seek();
  }

  /** Asks the lobby until it has a battle to show. */
  #seek() {
    clearTimeout(this.#lingering);
    enable(this.#next, false);
    this.#seeking.abort();
    const seeking = (this.#seeking = new AbortController());
    poll(LOBBY_POLL_MS, AbortSignal.any([this.signal, seeking.signal]), async () => {
      try {
        if (await this.#showBest(seeking)) return;
        this.#say(`${t('watch.none')} ${t('watch.opens')}`);
      } catch (error) {
        if (refusedWith(error, 'unavailable', 'rate_limited')) this.#say(error.message);
        throw error;
      }
    });
  }

  /** @param {string} news */
  #say(news) {
    setText(this.#bar.hidden ? this.#hint : this.#news, news);
  }

  /** @param {AbortController} seeking @returns {Promise<boolean>} whether there was one */
  async #showBest(seeking) {
    const viewer = await currentPlayer();
    /** @type {Lobby} */
    const { matches } = await request('GET', '/lobby');
    for (const { id, players } of matches) {
      if (this.#over.has(id) || players.some((player) => player.id === viewer?.id)) continue;
      if (await this.#show(id, seeking)) return true;
    }
    return false;
  }

  /** @param {string} match @param {AbortController} seeking is aborted if it can be watched @returns {Promise<boolean>} whether it can */
  async #show(match, seeking) {
    await ensurePlayer();
    const watching = new AbortController();
    const signal = AbortSignal.any([this.signal, watching.signal]);
    const rewound = () => {
      watching.abort();
      this.#seek();
    };
    try {
      const { element, battle, applied } = await stageMatch(match, signal, rewound);
      if (battle.ended) {
        remember(this.#over, match, true);
        watching.abort();
        return false;
      }
      applied.listen(({ kind }) => kind === 'ended' && this.#linger(match), signal);
      fill(this.#seat, element);
    } catch (error) {
      watching.abort();
      if (refusedWith(error, 'not_found', 'too_many_spectators')) return false;
      throw error;
    }
    seeking.abort();
    this.#watching.abort();
    this.#watching = watching;
    this.#bar.hidden = false;
    this.#next.hidden = true;
    this.#say(t('watch.following'));
    focusOn(this.#seat);
    settle();
    return true;
  }

  /** @param {string} match */
  #linger(match) {
    remember(this.#over, match, true);
    this.#say(t('watch.opens'));
    this.#next.hidden = false;
    enable(this.#next, true);
    this.#lingering = window.setTimeout(() => this.#seek(), RESULT_MS);
  }
}
