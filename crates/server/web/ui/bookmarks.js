// Where the reader was in each entry of the tab's history, so that Back returns there.

const ENTRIES_REMEMBERED = 50;

/**
 * @typedef {object} Bookmark
 * @property {Map<string, number>} pages how many each list had loaded, by its name
 * @property {string} [view] which list was showing, on a screen with a switch
 * @property {number} scroll
 * @property {string | null} link the address of the link that had the focus
 */

/** @returns {Bookmark} */
const blank = () => ({ pages: new Map(), scroll: 0, link: null });

/** @type {Map<unknown, Bookmark>} */
const bookmarks = new Map();

/** The present entry's. */
export let bookmark = blank();
let isShowing = false;

/** Notes where the reader is, and turns to the entry that is now current. */
export function turnToEntry() {
  if (isShowing) {
    bookmark.scroll = window.scrollY;
    bookmark.link = document.activeElement?.closest('main a')?.getAttribute('href') ?? null;
  }
  isShowing = false;
  // The browser would scroll the old screen, before its place is noted.
  history.scrollRestoration = 'manual';
  if (!history.state) history.replaceState(Math.random(), '');
  bookmark = bookmarks.get(history.state) ?? blank();
  bookmarks.delete(history.state);
  bookmarks.set(history.state, bookmark);
  for (const old of [...bookmarks.keys()].slice(0, -ENTRIES_REMEMBERED)) bookmarks.delete(old);
}

/** Only a screen with a named list is returned to: any other starts at its top. @param {Element} view just shown */
export function returnToBookmark(view) {
  isShowing = bookmark.pages.size > 0;
  window.scrollTo(0, bookmark.scroll);
  const followed = [...view.querySelectorAll('a')].find((link) => link.getAttribute('href') === bookmark.link);
  followed?.focus({ preventScroll: true });
}
