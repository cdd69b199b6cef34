/** @import { Layout, Rules } from '../types.js' */
import { pointOf } from '../client/squares.js';
import { FAVOURITES_A_FLEET, favouritesFor, sameLayout, saveFavourites } from '../game/favourites.js';
import { t } from '../i18n/messages.js';
import { button, enable } from '../ui/controls.js';
import { fill, h, picture, setText, svg } from '../ui/dom.js';
import { toast } from '../ui/notices.js';
import { settle } from '../ui/settle.js';

/** @param {Layout} layout @param {number} grid */
function thumbnail({ ships }, grid) {
  const hulls = ships.map(({ at, len, dir }) =>
    svg('rect', { ...pointOf(at), width: dir === 'down' ? 1 : len, height: dir === 'down' ? len : 1, rx: 0.5 }),
  );
  return picture('thumbnail', `0 0 ${grid} ${grid}`, hulls);
}

/** The kept layouts as buttons, and one that keeps or forgets the layout on the grid. */
export class Favourites {
  /** The layout on the grid, if it is legal. @type {Layout | null} */
  #current = null;
  #kept = h('div', { class: 'contents' });
  #toggle = button('', () => this.#keepOrForget(), { class: 'button quiet' });

  /** @param {Rules} rules @param {(layout: Layout) => void} chosen */
  constructor(rules, chosen) {
    this.rules = rules;
    this.chosen = chosen;
    this.element = h(
      'div',
      { class: 'actions', role: 'group', 'aria-label': t('favourites.title') },
      this.#kept,
      this.#toggle,
    );
    this.#list();
  }

  /** @param {Layout | null} layout */
  update(layout) {
    this.#current = layout;
    const isKept = favouritesFor(this.rules).some((kept) => layout && sameLayout(kept, layout));
    setText(this.#toggle, t(isKept ? 'favourites.forget' : 'favourites.keep'));
    enable(this.#toggle, layout !== null);
  }

  #list() {
    const buttons = favouritesFor(this.rules).map((layout, index) =>
      button(thumbnail(layout, this.rules.grid), () => this.chosen(structuredClone(layout)), {
        class: 'favourite',
        'aria-label': t('favourites.use', { number: index + 1 }),
      }),
    );
    fill(this.#kept, buttons);
    this.update(this.#current);
  }

  #keepOrForget() {
    const layout = this.#current;
    if (!layout) return;
    const kept = favouritesFor(this.rules);
    const others = kept.filter((other) => !sameLayout(other, layout));
    if (others.length >= FAVOURITES_A_FLEET) return toast(t('favourites.full', { count: FAVOURITES_A_FLEET }));
    saveFavourites(this.rules, others.length < kept.length ? others : [...kept, layout]);
    this.#list();
    settle();
  }
}
