import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import { surroundingsOf } from '../../../src-main/script/surroundings';
import { useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop, type Widget } from '../../support/fake-device';
import { plan } from '../../support/fake-model';
import { runOn } from '../../support/fake-run';
import { controlsOf, node } from '../screen/scene';
import { scratchFolder } from '../storage/scratch';

useSimulatedTime();

test('the planner is told of an alert that its script left behind', async () => {
  const widgets: Widget[] = [
    button('Save', () => widgets.push({ role: 'alert', name: 'The server is busy.' })),
    button('List', () => widgets.pop()),
  ];
  const planner = [plan({ code: "click('Save'); click('List')", check: "exists('Saved')" })];
  const { told } = await runOn(new FakeDesktop({ title: 'Books', widgets }), { planner });
  expect(widgets).toHaveLength(2);
  expect(told[1]).toContain('showed meanwhile, oldest first: "The server is busy."');
});

test('the planner is told of a window that has closed', async () => {
  const window = { title: 'Wizard', widgets: [button('Start', () => desktop.close(window))] };
  const desktop: FakeDesktop = new FakeDesktop(window);
  const { told } = await runOn(desktop, { planner: [plan({ code: "click('Start')", look_again: true })] });
  expect(told[1]).toContain('These windows have closed: "Wizard".');
});

test('the planner sees how an attached table begins, and no more of it', async () => {
  const file = path.join(await scratchFolder(), 'people.csv');
  await writeFile(file, `Company;Town\n${'Sample;Ulm\n'.repeat(100)}Last;Bonn`);
  const { told } = await runOn(new FakeDesktop(), { attachments: [file] });
  expect(told[0]).toContain('begins "Company;Town\\nSample;Ulm');
  expect(told[0]).not.toContain('Bonn');
});

test('a link is known by its row', () => {
  const children = [
    node('cell', 'March'),
    node('cell', 'Download', undefined, { children: [node('link', 'Download')] }),
  ];
  const link = controlsOf([node('row', '', undefined, { children })]).find(({ role }) => role === 'link');
  expect(surroundingsOf(link, undefined).row).toBe('March | Download');
});
