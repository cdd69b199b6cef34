import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';

const SIZES = { phone: { width: 360, height: 740 }, desktop: { width: 1280, height: 800 } };

/** Checks a screen with axe-core in both themes, and that it fits a phone. $SCREENSHOTS names a folder for pictures. */
export async function audit(page, name) {
  const viewport = page.viewportSize();
  for (const [colorScheme, size] of [
    ['dark', 'desktop'],
    ['light', 'phone'],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(SIZES[size]);
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'], preload: false });
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect
      .soft(
        serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        `${name}, ${colorScheme}`,
      )
      .toEqual([]);
  }
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect.soft(width, `${name} fits a phone`).toBeLessThanOrEqual(SIZES.phone.width);
  if (process.env.SCREENSHOTS) await photograph(page, join(process.env.SCREENSHOTS, name));
  await page.setViewportSize(viewport);
}

async function photograph(page, stem) {
  for (const [size, viewport] of Object.entries(SIZES)) {
    await page.setViewportSize(viewport);
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${stem}.${size}.${colorScheme}.png`, fullPage: true });
    }
  }
}
