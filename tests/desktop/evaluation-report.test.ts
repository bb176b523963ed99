import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { emptyFolder, SAMPLE } from '../support/evaluation';
import { oscar } from '../support/oscar';

test.each([
  ['dark', 1100],
  ['light', 360],
] as const)(
  'in %s at %d pixels the bars are to scale, axe finds nothing and nothing overflows',
  async (colorScheme, width) => {
    const folder = await emptyFolder();
    const args = ['eval', '--out', folder.path, '--merge', SAMPLE, '--compare', SAMPLE];
    expect(await oscar({ HOME: folder.path }, args)).toMatchObject({ status: 0 });
    const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
    const browser = await chromium.launch({ executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND'] });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ colorScheme, viewport: { width, height: 800 } });
    await page.goto(pathToFileURL(folder.reportFile).href);

    const [bar, track] = await Promise.all(['.bar', '.track'].map((part) => page.locator(part).first().boundingBox()));
    expect(bar!.width / track!.width).toBeCloseTo(2 / 3, 1);
    await page.evaluate(axe.source);
    const { violations, passes } = await page.evaluate<axe.AxeResults>('axe.run()');
    expect(violations).toEqual([]);
    expect(passes.map(({ id }) => id)).toContain('color-contrast');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  },
);
