import { expect, test } from 'vitest';
import { lacking } from '../../../src-main/ports/coverage';
import { useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop, field, label } from '../../support/fake-device';
import { runOn } from '../../support/fake-run';

useSimulatedTime();

/** Three like buttons, 20 pixels apart, which tell their number. */
function rows() {
  const pressed: number[] = [];
  const widgets = [label('Reports'), ...[1, 2, 3].map((nth) => button('Download', () => pressed.push(nth)))];
  return { pressed, desktop: new FakeDesktop({ title: 'Reports', widgets }) };
}

test('what lies at a point is the nearest to it', async () => {
  const { desktop, pressed } = rows();
  await runOn(desktop, { script: "click({ name: 'Download', near: { x: 100, y: 50 } })" });
  expect(pressed).toEqual([2]);
});

test('an element is not near itself', async () => {
  const { desktop, pressed } = rows();
  await runOn(desktop, { script: "click({ name: 'Download', near: find({ name: 'Download', nth: 0 }) })" });
  expect(pressed).toEqual([2]);
});

test('a field is near its own label', async () => {
  const desktop = new FakeDesktop({ title: 'Form', widgets: [field('Width'), field('Height')] });
  const { received } = await runOn(desktop, { script: "type('3', { into: { role: 'textbox', near: 'Width' } })" });
  expect(received.at(-1)).toBe('type Width: 3');
});

test('a tree that ran out of time is read again before anything is counted in it', async () => {
  const { desktop } = rows();
  const connect = desktop.device.bind(desktop);
  let readings = 0;
  desktop.device = (home) => {
    const device = connect(home);
    const read = device.trees.read.bind(device.trees);
    device.trees.read = async (...args) => {
      const tree = await read(...args);
      const part = { ...tree.root!, children: tree.root!.children.slice(0, 2) };
      return ++readings % 3 === 0 ? tree : { root: part, omissions: [], coverage: lacking('out-of-time') };
    };
    return device;
  };
  const { logs } = await runOn(desktop, {
    script: "for (const n of [1, 2]) log(findAll({ name: 'Download' }).length)",
  });
  expect(logs).toEqual(['3', '3']);
});

test('log shows what was not found', async () => {
  const { logs } = await runOn(rows().desktop, { script: "log('file', files.stat('missing.txt'))" });
  expect(logs).toEqual(['file null']);
});
