/** A timer can hold no more, and would fire at once. */
const LARGEST = 2 ** 31 - 1;

/**
 * Fills in the defaults, and refuses an unknown option, or a number that is not a positive whole one.
 * @template {object} Options @param {Partial<Options>} given @param {Options} defaults @returns {Options}
 */
export function withDefaults(given, defaults) {
  const options = /** @type {Record<string, unknown>} */ ({ ...defaults });
  for (const [name, value] of Object.entries(given)) {
    if (!(name in options)) throw new TypeError(`there is no option ${name}, only ${Object.keys(options).join(', ')}`);
    if (value === undefined || value === options[name]) continue;
    const isCount = typeof value === 'number' && Number.isInteger(value) && value > 0 && value <= LARGEST;
    if (typeof options[name] === 'number' && !isCount) {
      throw new TypeError(`${name} must be a whole number from 1 to ${LARGEST}, not ${value}`);
    }
    options[name] = value;
  }
  return /** @type {Options} */ (options);
}
