import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { type Browser, chromium } from 'playwright-core';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { renderReport } from '../../src-shared/report';
import { openSample } from '../unit/storage/sample';

let browser: Browser;
beforeAll(async () => {
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  browser = await chromium.launch({ executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND'] });
});
afterAll(() => browser.close());

async function openReport(colorScheme: 'dark' | 'light', width: number) {
  const { home, events, frames } = await openSample();
  const file = path.join(home, 'report.html');
  await writeFile(file, renderReport(events, frames));
  const page = await browser.newPage({ colorScheme, viewport: { width, height: 800 } });
  await page.goto(pathToFileURL(file).href);
  return page;
}

test.each([
  ['dark', 1100],
  ['light', 360],
] as const)('in %s at %d pixels, axe finds nothing and nothing overflows', async (scheme, width) => {
  const page = await openReport(scheme, width);
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate<axe.AxeResults>('axe.run()');
  expect(violations).toEqual([]);
  expect(passes.map(({ id }) => id)).toContain('color-contrast');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
});

test('the policy lets the pictures show, and no script run', async () => {
  const page = await openReport('dark', 1100);
  // The sample's screen is nearly white, and the page behind it nearly black.
  const { dominant } = await sharp(await page.getByRole('img', { name: 'Before' }).first().screenshot()).stats();
  expect(dominant.r).toBeGreaterThan(200);
  await page.evaluate("document.body.append(Object.assign(document.createElement('script'), { text: 'ran = true' }))");
  expect(await page.evaluate("'ran' in window")).toBe(false);
});
