/**
 * Whether a letter's shortcut was pressed. On a keyboard of another alphabet, that is the key in the letter's place.
 * @param {KeyboardEvent} event @param {string} letter in lower case
 */
export function isShortcut(event, letter) {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  const typed = event.key.toLowerCase();
  return /^[a-z]$/.test(typed) ? typed === letter : event.code.toLowerCase() === `key${letter}`;
}
