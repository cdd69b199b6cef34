/** A player's 20 live matches, and room for those that they have ended or watched lately. */
const MATCHES_REMEMBERED = 48;

/** Keeps a value for each of the latest matches. @template T @param {Map<string, T>} byMatch @param {string} match @param {T} value */
export function remember(byMatch, match, value) {
  byMatch.delete(match);
  byMatch.set(match, value);
  for (const old of [...byMatch.keys()].slice(0, -MATCHES_REMEMBERED)) byMatch.delete(old);
}
