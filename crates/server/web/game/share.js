import { range } from '../client/squares.js';
import { t } from '../i18n/messages.js';

const SHOTS_A_LINE = 10;
export const TILES = { hit: '💥', miss: '🌊' };

/**
 * A Daily Challenge result to paste anywhere. It shows hits and misses in the order fired, and names no square.
 * @param {{ date: string, twist: string, won: boolean, total: number, shots: boolean[], streak: number, link: string }} result
 */
export function dailyShareText({ date, twist, won, total, shots, streak, link }) {
  const tiles = shots.map((hit) => (hit ? TILES.hit : TILES.miss));
  const lines = range(Math.ceil(tiles.length / SHOTS_A_LINE)).map((line) =>
    tiles.slice(line * SHOTS_A_LINE, (line + 1) * SHOTS_A_LINE).join(''),
  );
  const verdict = [
    t(won ? 'share.won' : 'share.lost', { count: total }),
    ...(streak > 1 ? [t('share.streak', { count: streak })] : []),
  ];
  return [t('share.title', { date, twist }), verdict.join(' · '), ...lines, link].join('\n');
}
