import { expect, test } from 'vitest';
import { openFixture } from '../../support/toolkits';
import { lookAt, useDesktop } from '../../support/trees';

const stage = useDesktop('2200x1600');

test.each([
  ['gtk3', 2],
  ['gtk4', 2],
  ['qt', 1.25],
  ['qt', 2],
  ['chromium', 1.25],
  ['chromium', 2],
  ['firefox', 1.25],
] as const)('%s at scale %d gives screen pixels', async (toolkit, scale) => {
  const fixture = await openFixture(stage.desktop, toolkit, { scale });
  try {
    const look = lookAt(stage, fixture.title);
    const before = await look.find('checkbox', 'Subscribe');
    await look.xdotool('windowmove', '--sync', (await look.window()).id, 150, 110);
    await expect.poll(async () => (await look.find('checkbox', 'Subscribe')).bounds).not.toEqual(before.bounds);
    await look.click('checkbox', 'Subscribe');
    await expect.poll(() => fixture.last('Subscribe')).toBe(true);
    await look.click('option', 'Row 4');
    await expect.poll(() => fixture.last('Rows')).toBe('Row 4');
    await look.click('menuitem', 'File');
    await look.click('menuitem', 'New');
    await expect.poll(() => fixture.last('Menu')).toBe('New');
    if (toolkit !== 'chromium') return;
    // Its own widgets and its drop-down lists are each measured differently from the page.
    await look.click('combobox', 'Colour');
    await expect.poll(async () => (await look.find('option', 'Green')).popup).toBeDefined();
    await look.click('option', 'Green');
    await expect.poll(() => fixture.last('Colour')).toBe('Green');
    await look.click('button', 'Reload');
    await expect.poll(async () => (await look.find('combobox', 'Colour')).value).toBe('Red');
  } finally {
    await fixture.stop();
  }
});
