// Plays a battle of single shots against the computer to its end, from the squares' names alone.
import { expect } from '@playwright/test';
import { pointOf, squareOf } from '../../../crates/server/web/client/squares.js';

const DIRECTIONS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

/** The open squares, best first: in line with hits, then on a chequerboard. */
function targets(chart) {
  const worth = (at) => {
    const { x, y } = pointOf(at);
    const hit = (dx, dy) => Number(/hit/.test(chart[squareOf({ x: x + dx, y: y + dy })] ?? ''));
    return DIRECTIONS.reduce((sum, [dx, dy]) => sum + hit(dx, dy) * (2 + 4 * hit(2 * dx, 2 * dy)), (x + y) % 2);
  };
  const open = Object.keys(chart).filter((at) => !/miss|hit|sunk|mine|water/.test(chart[at]));
  return open.sort((a, b) => worth(b) - worth(a));
}

/** @returns the verdict: Victory, Defeat or Draw */
export async function fightToTheEnd(visitor, { pick = (at) => visitor.square(at).click() } = {}) {
  const { page } = visitor;
  for (;;) {
    await page.locator('.armed, .result').waitFor();
    if (await page.locator('.result').count()) return visitor.heading.textContent();
    const [target] = targets(await visitor.chart());
    await pick(target);
    await expect(visitor.square(target)).toHaveAttribute('aria-label', /miss|hit|sunk|exploded/);
  }
}
