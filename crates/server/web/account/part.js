// One part of the account page. It is folded, and reads what it needs only once it is opened.
/** @import { Credentials, Player } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
import { t } from '../i18n/messages.js';
import { actions, button, copy } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { messageOf } from '../ui/notices.js';
import { settle } from '../ui/settle.js';

/**
 * @typedef {object} Part
 * @property {Player} player
 * @property {Credentials | null} credentials a guest has none
 * @property {string} route opens the page with this part unfolded
 * @property {(...content: Child[]) => void} show replaces what the part holds
 * @property {() => Promise<void>} redraw
 */

/**
 * @param {Pick<Part, 'player' | 'credentials'>} owner @param {string} name @param {string} title
 * @param {(part: Part) => Child | Promise<Child>} build
 */
export function foldedPart(owner, name, title, build) {
  const body = h('div', { class: 'stack', tabindex: -1 });
  const element = h('details', { class: 'account-part', 'data-part': name }, h('summary', {}, title), body);
  /** @type {Part['show']} */
  function show(...content) {
    const hadFocus = body.contains(document.activeElement);
    fill(body, ...content);
    if (hadFocus) body.focus();
    settle();
  }
  async function redraw() {
    try {
      show(await build({ ...owner, route: `/account/${name}`, show, redraw }));
    } catch (error) {
      show(h('p', { class: 'problem' }, messageOf(error)), actions(button(t('action.try_again'), redraw)));
    }
  }
  element.addEventListener('toggle', redraw, { once: true });
  return element;
}

/** Shows what the server won't tell again, until the player has saved it. @param {Part} part @param {string} secret @param {string} advice */
export function showSecret({ show, redraw }, secret, advice) {
  show(
    h('p', {}, advice),
    h('code', { class: 'secret' }, secret),
    actions(
      button(t('action.copy'), () => copy(secret), { class: 'button primary' }),
      button(t('recovery.saved'), redraw),
    ),
  );
}

/** @param {string} title @param {string} detail @param {Child} control */
export const row = (title, detail, control) =>
  h('li', {}, h('p', {}, h('bdi', {}, title), h('small', {}, detail)), control);
