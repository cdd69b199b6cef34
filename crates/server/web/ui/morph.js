// Brings what is on screen up to date by the least change, so that the focus, a selection and a scroll survive.
/** @import { Child } from './dom.js' */
import { fill, h } from './dom.js';

/** These are set on the living element, and a fresh one knows nothing of them. */
const LIVING = ['aria-busy', 'data-moved', 'open', 'tabindex'];

/**
 * Nodes of one kind stand in for each other. A button keeps its first listener, so one whose action differs needs
 * another label or a `data-key`.
 * @param {Node} node
 */
function kindOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const label = node instanceof HTMLButtonElement ? node.textContent : node.getAttribute('href');
  return `${node.nodeName} ${node.getAttribute('data-key') ?? label ?? node.classList[0]}`;
}

/** @param {Node} old @param {Node} fresh */
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) return void (old.nodeValue = fresh.nodeValue);
  for (const name of old.getAttributeNames())
    if (!fresh.hasAttribute(name) && !LIVING.includes(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  patchChildren(old, fresh);
}

/** @param {Element} old @param {Element} fresh */
function patchChildren(old, fresh) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of old.childNodes) spare.set(kindOf(node), [...(spare.get(kindOf(node)) ?? []), node]);
  const wanted = [...fresh.childNodes].map((node) => {
    const kept = spare.get(kindOf(node))?.shift();
    if (kept) patch(kept, node);
    return kept ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  for (const [index, node] of wanted.entries())
    if (old.childNodes[index] !== node) old.insertBefore(node, old.childNodes[index] ?? null);
}

/** Like `fill`. If the control that has the focus goes, the nearest thing around it takes over. @param {HTMLElement} element @param {...Child} children */
export function morph(element, ...children) {
  const trail = [];
  for (let held = document.activeElement; held && element.contains(held); held = held.parentElement) trail.push(held);
  const fresh = h('div');
  fill(fresh, ...children);
  patchChildren(element, fresh);
  const heir = trail.find(({ isConnected }) => isConnected);
  if (!(heir instanceof HTMLElement) || heir === document.activeElement) return;
  if (heir.tabIndex < 0) heir.tabIndex = -1;
  heir.focus({ preventScroll: true });
}
