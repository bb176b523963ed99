import { expect, test } from 'vitest';
import { elapse, useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop, type FakeWindow, field } from '../../support/fake-device';
import { at, runOn } from '../../support/fake-run';

useSimulatedTime();

const TWO_RECORDS = "for (const name of ['Ada', 'Grace']) { type(name, { into: 'Name' }); click('Add'); }";

/** A form in a browser, which is busy for `busyMs` after Add, and has the next page `swapMs` after that, or never. */
function browser(busyMs: number, swapMs?: number) {
  const page = { number: 1, isBusy: false };
  const sent: (string | undefined)[] = [];
  const window: FakeWindow = { title: 'Browser', widgets: [] };
  const desktop = new FakeDesktop(window);
  const load = () => {
    page.number++;
    window.widgets = [field('Name'), button('Add', () => void submit())];
    desktop.changed();
  };
  async function submit() {
    sent.push(window.widgets[0]!.value);
    page.isBusy = true;
    await elapse(busyMs);
    page.isBusy = false;
    desktop.changed();
    if (swapMs !== undefined) await elapse(swapMs).then(load);
  }
  load();
  const connect = desktop.device.bind(desktop);
  desktop.device = (home) => {
    const device = connect(home);
    const read = device.trees.read.bind(device.trees);
    device.trees.read = async (...args) => {
      const root = (await read(...args)).root!;
      const states = page.isBusy ? ['busy' as const] : [];
      const document = { ...root, key: `page ${page.number}`, role: 'document' as const, states };
      return { root: { ...root, children: [document] }, omissions: [] };
    };
    return device;
  };
  return { desktop, sent, load };
}

test('the old page gets no input between the end of loading and the arrival of the next', async () => {
  const { desktop, sent } = browser(1200, 600);
  await runOn(desktop, { script: TWO_RECORDS });
  expect(sent).toEqual(['Ada', 'Grace']);
});

test('a page that stays after all, as for a download, takes input again', async () => {
  const { desktop, sent } = browser(1200);
  await runOn(desktop, { script: TWO_RECORDS });
  expect(sent).toEqual(['Ada', 'AdaGrace']);
});

test('a field that is replaced just before the typing is found again, and asked about again', async () => {
  const { desktop, load } = browser(0);
  const { received, kinds } = await runOn(desktop, {
    script: "type('Ada', { into: 'Name' })",
    mode: 'supervised',
    answers: [],
    onEvent: at('step.started', 1, load),
  });
  expect(received).toEqual(['click Name', 'type Name: Ada']);
  expect(kinds).toEqual(['step', 'step']);
});

test('a field that is replaced every time ends the script with nothing typed', async () => {
  const { desktop, load } = browser(0);
  const { received, summary } = await runOn(desktop, {
    script: "type('Ada', { into: 'Name' })",
    onEvent: ({ type }) => void (type === 'step.started' && load()),
  });
  expect(received).toEqual([]);
  expect(summary).toContain('went away before it could be used');
});
