// Keeps the page in the player's language.
import { currentLanguage, loadLanguage, pickLanguage } from '../i18n/languages.js';
import { unreachable } from '../net/refusal.js';
import { showError } from './notices.js';
import { preferences, preferencesChanged } from './preferences.js';

const wanted = () => pickLanguage(preferences.language);

export const loadPreferredLanguage = () => loadLanguage(wanted());

/** @param {() => void} redraw called once another language is in use */
export function followLanguage(redraw) {
  let loading = Promise.resolve();
  async function catchUp() {
    if (wanted() === currentLanguage()) return;
    await loadPreferredLanguage().then(redraw, () => showError(unreachable()));
  }
  // One at a time, so that the last choice wins.
  const check = () => (loading = loading.then(catchUp));
  preferencesChanged.listen(check);
  window.addEventListener('languagechange', check);
  window.addEventListener('online', check);
}
