import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';

const TOUCH_TARGET_PX = 44;
const SIZES = { phone: { width: 320, height: 640 }, desktop: { width: 1280, height: 800 } };

/** Checks a screen with axe-core in both themes, and that it fits a small phone and a finger. $SCREENSHOTS names a folder for pictures. */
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
  expect.soft(await smallTargets(page), `${name} has room for a finger`).toEqual([]);
  if (process.env.SCREENSHOTS) await photograph(page, join(process.env.SCREENSHOTS, name));
  await page.setViewportSize(viewport);
}

function smallTargets(page) {
  return page.locator('a, button, input, select, summary').evaluateAll(
    (controls, least) =>
      controls
        .filter((control) => control.checkVisibility() && !control.closest('.sea, .prose'))
        .map((control) => ({ control, box: control.getBoundingClientRect() }))
        .filter(({ box }) => Math.min(box.width, box.height) < least - 0.01)
        .map(({ control, box }) => `${box.width}×${box.height}: ${control.outerHTML.slice(0, 100)}`),
    TOUCH_TARGET_PX,
  );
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
