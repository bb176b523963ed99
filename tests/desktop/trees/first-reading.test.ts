import { expect, onTestFinished, test } from 'vitest';
import { area } from '../../../src-shared/geometry';
import { openFixture } from '../../support/toolkits';
import { eventually, lookAt, nodesOf, useDesktop } from '../../support/trees';

const stage = useDesktop();

test('the first reading of a page in Firefox has its names, values and places', async () => {
  const fixture = await openFixture(stage.desktop, 'firefox');
  onTestFinished(() => fixture.stop());
  const look = lookAt(stage, fixture.title);
  const nodes = await eventually(async () => {
    const found = nodesOf((await look.read()).root);
    return found.some(({ role }) => role === 'slider') ? found : expect.fail('The page is not there yet.');
  });
  const controls = ['Notes', 'Volume', 'Colour', 'Save'].map((name) =>
    nodes.find((node) => node.name === name && node.role !== 'text'),
  );
  expect(controls.map((node) => node && [node.role, node.value, area(node.bounds) > 0])).toEqual([
    ['textbox', '', true],
    ['slider', '20', true],
    ['combobox', 'Red', true],
    ['button', undefined, true],
  ]);
});
