import axe from 'axe-core';
import type { Overlay } from './overlay';

/** What axe finds wrong with the screen that is showing, in both themes. */
export async function violationsOf({ page }: Overlay): Promise<string[]> {
  // A button that is being armed fades in, and has its colours only afterwards.
  await page.locator('[aria-disabled=true]:is(.card *, header *)').first().waitFor({ state: 'detached' });
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { dataset } = document.documentElement;
    const before = dataset.theme;
    const found: string[] = [];
    for (const theme of ['dark', 'light']) {
      dataset.theme = theme;
      await Promise.allSettled(document.getAnimations().map(({ finished }) => finished));
      const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({ preload: false });
      found.push(
        ...violations.flatMap(({ id, nodes }) =>
          nodes.map((node) => `${theme}, ${id}: ${node.html} ${node.failureSummary}`),
        ),
      );
    }
    dataset.theme = before;
    return found;
  });
}
