import type { Point } from '../../../../src-shared/geometry';
import type { Processes } from '../../freedesktop/processes';
import type { Accessible } from './accessible';
import type { Budget } from './peer';

const DEEPEST = 128;
const HIT_TEST = { cpuMs: 40, ms: 1000 };

/** The keys of what is on top at a point of a page, and of all that holds it. */
export async function hitTest(
  budget: Budget,
  page: Accessible,
  point: Point,
  processes: Processes,
): Promise<string[] | undefined> {
  const { toolkit, pid } = page.app;
  if (toolkit === 'chromium') {
    if (pid === undefined) return undefined;
    // It answers with a guess, and asks the page for the next time. That also brings its places up to date.
    await page.at(budget, point);
    await processes.idle(processes.familyOf(pid), HIT_TEST, async () => {}, budget.signal);
  }
  const keys: string[] = [];
  for (let hit = await page.at(budget, point); hit && keys.length < DEEPEST; hit = await hit.parent(budget)) {
    keys.push(hit.key);
    if (hit === page) return keys;
  }
  return undefined;
}

/** Only this button tells that Chromium is fetching the next page: its tooltip then offers to stop, not to reload. */
export async function offersToStop(budget: Budget, button: Accessible, name: string): Promise<boolean> {
  if ((await button.attributes(budget)).class !== 'ReloadButton') return false;
  const tooltip = await button.get<string>(budget, 'Accessible', 'Description');
  return Boolean(tooltip) && !tooltip?.toLowerCase().includes(name.toLowerCase());
}
