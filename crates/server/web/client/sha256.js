// SHA-256 (FIPS 180-4). Browsers withhold `crypto.subtle` from plain HTTP, where seals must be checked too.
import { range } from './squares.js';

const PRIMES = range(312).filter((n) => n > 1 && range(n).every((d) => d < 2 || n % d !== 0));
const fractionBits = (/** @type {number} */ root) => ((root % 1) * 2 ** 32) | 0;
const INITIAL_STATE = PRIMES.slice(0, 8).map((prime) => fractionBits(Math.sqrt(prime)));
const ROUND_CONSTANTS = PRIMES.map((prime) => fractionBits(Math.cbrt(prime)));

/** @param {number} word @param {number} bits */
const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {string} text @returns {string} the digest of its UTF-8, in lower-case hex */
export function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  const message = new DataView(padded.buffer);
  message.setUint32(padded.length - 4, bytes.length * 8);

  let state = INITIAL_STATE;
  for (let offset = 0; offset < padded.length; offset += 64) {
    state = compress(
      state,
      range(16).map((i) => message.getInt32(offset + i * 4)),
    );
  }
  return state.map((word) => (word >>> 0).toString(16).padStart(8, '0')).join('');
}

/** @param {number[]} state @param {number[]} block */
function compress(state, block) {
  const words = [...block];
  for (let i = 16; i < 64; i++) {
    const [early, late] = [words[i - 15], words[i - 2]];
    const s0 = rotate(early, 7) ^ rotate(early, 18) ^ (early >>> 3);
    const s1 = rotate(late, 17) ^ rotate(late, 19) ^ (late >>> 10);
    words[i] = (words[i - 16] + s0 + words[i - 7] + s1) | 0;
  }
  const mixed = words.reduce(([a, b, c, d, e, f, g, h], word, i) => {
    const t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[i] + word;
    const t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    return [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
  }, state);
  return state.map((word, i) => (word + mixed[i]) | 0);
}
