// A match, live: picks the view for its phase and for whoever is looking.
/** @import { Battle } from '../client/battle.js' */
/** @import { Table, View } from '../match/table.js' */
/** @import { MatchEvent, Replay } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { shotsDue } from '../client/battle.js';
import { t } from '../i18n/messages.js';
import { followMatch } from '../match/feed.js';
import { fightView, proclaim } from '../match/fight.js';
import { forgetAim } from '../match/gunnery.js';
import { handOverView, keepsDevice, seatDue } from '../match/hand-over.js';
import { showPhrases } from '../match/phrases.js';
import { placementView } from '../match/placement.js';
import { resultPanel } from '../match/result.js';
import { sealedView } from '../match/sealed.js';
import { isLocal, isRemote } from '../match/table.js';
import { get } from '../net/api.js';
import { currentPlayer, ensurePlayer, ownSeat, session } from '../net/session.js';
import { dismissDialogs } from '../ui/dialog.js';
import { fill, focusOn, h } from '../ui/dom.js';
import { toast } from '../ui/notices.js';
import { preferences } from '../ui/preferences.js';
import { redirect, refresh, refreshWithPreferences, setTitle } from '../ui/router.js';
import { settle } from '../ui/settle.js';
import { play } from '../ui/sound.js';
import { noteBattleShown } from '../ui/way-back.js';

/** How long a pass-and-play turn's last shot stays on screen before the curtain falls. */
const LINGER_MS = 1400;

/** @type {Screen} */
export async function matchScreen([id = ''], signal) {
  if (!(await currentPlayer())) {
    /** @type {Replay} */
    const { match } = await get(`/matches/${encodeURIComponent(id)}`);
    if (match.ended) {
      redirect(`/replay/${id}`);
      return h('div');
    }
    await ensurePlayer();
  }
  return (await stageMatch(id.toLowerCase(), signal, reload)).element;
}

/** @param {string} match @param {AbortSignal} signal @param {(isGone: boolean) => void} rewound must abort `signal` */
export async function stageMatch(match, signal, rewound) {
  const { battle, applied } = await followMatch(match, signal, rewound);
  noteBattleShown(battle);
  const stage = new Stage(battle, signal);
  applied.listen((event) => stage.update(event), signal);
  session.changed.listen(() => stage.update(), signal);
  refreshWithPreferences(signal);
  return { element: stage.element, battle, applied };
}

/** @param {boolean} isGone */
function reload(isGone) {
  toast(t(isGone ? 'rewound.gone' : 'rewound.reloaded'));
  forgetAim();
  refresh();
}

class Stage {
  element = h('div', { 'data-own-title': true });
  /** @type {{ key: string, view: View, life: AbortController } | null} */
  #showing = null;
  /** In pass-and-play: who has the device, or had it last. @type {number | null} */
  #holder = null;
  #curtained = true;
  #lingering = 0;

  /** @param {Battle} battle @param {AbortSignal} signal */
  constructor(battle, signal) {
    this.battle = battle;
    this.signal = signal;
    this.seat = ownSeat(battle.created);
    this.shared = isLocal(battle) && this.seat !== null;
    signal.addEventListener('abort', () => this.#showing?.life.abort());
    showPhrases({ battle, seat: this.seat, signal });
    if (battle.phase === 'placing' && this.seat !== null && isRemote(battle) && !battle.created.days) play('call');
    this.update();
  }

  /** @param {MatchEvent} [event] */
  update(event) {
    const { battle } = this;
    if (this.signal.aborted) return;
    if (event) proclaim({ battle, seat: this.seat }, event);
    if (event && this.shared) this.#curtainIfTurnIsOver();
    const [name, seat] = this.#wanted();
    const key = `${name} ${seat}`;
    if (this.#showing && (this.#showing.key === key || seat === -1)) this.#showing.view.update(event);
    else this.#show(key, name, seat === -1 ? null : seat);
    const yourTurn = name === 'fight' && seat !== null && seat >= 0 && shotsDue(battle, seat) > 0;
    // Nobody asked for this battle just now, and missing it is a forfeit.
    const isCalled = name === 'placement' && battle.created.tournament;
    setTitle(`${yourTurn || isCalled ? '● ' : ''}${this.element.querySelector('h1')?.textContent}`);
  }

  /** The view that is due, and for which seat. Seat −1 is the instant between two events of one move. @returns {[string, number | null]} */
  #wanted() {
    const { battle } = this;
    if (battle.ended) return [battle.ended.reveal[0] ? 'fight' : 'aborted', this.shared ? null : this.seat];
    if (this.shared && this.#curtained) {
      const due = seatDue(battle, this.#holder);
      return [due < 0 ? 'sealed' : 'curtain', due];
    }
    const seat = this.shared ? this.#holder : this.seat;
    if (battle.phase === 'fighting') return ['fight', seat];
    return [seat === null || battle.sides[seat].commitment ? 'sealed' : 'placement', seat];
  }

  #curtainIfTurnIsOver() {
    if (this.#curtained || this.#holder === null) return;
    clearTimeout(this.#lingering);
    if (keepsDevice(this.battle, this.#holder)) return;
    const fall = () => {
      this.#curtained = true;
      this.update();
    };
    if (this.battle.phase === 'placing' || !preferences.paced) this.#curtained = true;
    else this.#lingering = window.setTimeout(fall, LINGER_MS);
  }

  /** @param {string} key @param {string} name @param {number | null} seat */
  #show(key, name, seat) {
    this.#showing?.life.abort();
    const life = new AbortController();
    const view = this.#build(name, { battle: this.battle, seat, signal: life.signal });
    this.#showing = { key, view, life };
    view.update();
    dismissDialogs();
    fill(this.element, view.element);
    if (this.element.isConnected) settle();
    window.scrollTo(0, 0);
    focusOn(view.element);
  }

  /** @param {string} name @param {Table} table @returns {View} */
  #build(name, table) {
    const { seat } = table;
    if (name === 'fight') return fightView(table);
    if (name === 'aborted') return { element: resultPanel(table), update: () => {} };
    if (name === 'sealed' || seat === null) return sealedView(table);
    if (name === 'placement') return placementView({ ...table, seat });
    return handOverView({ ...table, seat }, this.#holder, () => {
      this.#holder = seat;
      this.#curtained = false;
      this.update();
    });
  }
}
