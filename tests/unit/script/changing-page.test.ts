import { expect, test } from 'vitest';
import type { TreeNode } from '../../../src-main/ports/device';
import { elapse, useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop, type FakeWindow, field, type Widget } from '../../support/fake-device';
import { at, runOn } from '../../support/fake-run';

useSimulatedTime();

const ONE_NAME = "type('Ada', { into: 'Name' })";
const TWO_RECORDS = "for (const name of ['Ada', 'Grace']) { type(name, { into: 'Name' }); click('Add'); }";

/** A form in a browser. After Add, the browser is busy for over a second, and then `next` happens. */
class Browser {
  readonly sent: (string | undefined)[] = [];
  readonly address: Widget = { ...field('Address'), role: 'combobox', value: 'shop.test/?name=Ada' };
  readonly desktop: FakeDesktop;
  name = field('Name');
  isBusy = false;
  hasPage = true;
  private pages = 0;
  private readonly window: FakeWindow;

  constructor(
    private readonly next?: (browser: Browser) => Promise<void>,
    app = 'Browser',
  ) {
    this.window = { title: 'Shop', app, widgets: [] };
    this.desktop = new FakeDesktop(this.window);
    const connect = this.desktop.device.bind(this.desktop);
    this.desktop.device = (home) => {
      const device = connect(home);
      const read = device.trees.read.bind(device.trees);
      device.trees.read = async (...args) => ({
        root: this.withPage((await read(...args)).root!),
        omissions: [],
        coverage: { kind: 'whole' },
      });
      return device;
    };
    this.load();
  }

  load() {
    this.pages++;
    this.hasPage = true;
    this.name = field('Name');
    this.window.widgets = [this.address, this.name, button('Add', () => void this.submit())];
    this.desktop.changed();
  }

  private async submit() {
    this.sent.push(this.name.value);
    this.isBusy = true;
    await elapse(1200);
    this.isBusy = false;
    this.desktop.changed();
    await this.next?.(this);
  }

  private withPage(root: TreeNode): TreeNode {
    const [address, ...children] = root.children;
    const states: TreeNode['states'] = this.isBusy ? ['busy'] : [];
    const page: TreeNode = { ...root, key: `page ${this.pages}`, role: 'document', states, children };
    return { ...root, children: this.hasPage ? [address!, page] : [address!] };
  }
}

async function sentBy({ desktop, sent }: Browser) {
  await runOn(desktop, { script: TWO_RECORDS });
  return sent;
}

test('the old page gets no input between the end of loading and the arrival of the next', async () => {
  const browser = new Browser((one) => elapse(600).then(() => one.load()));
  expect(await sentBy(browser)).toEqual(['Ada', 'Grace']);
});

test('a page that stays after all, as for a download, takes input again', async () => {
  expect(await sentBy(new Browser())).toEqual(['Ada', 'AdaGrace']);
});

test('between two pages, the address is not taken for a field that it names', async () => {
  const browser = new Browser(async (one) => {
    one.hasPage = false;
    await elapse(600);
    one.load();
  });
  expect(await sentBy(browser)).toEqual(['Ada', 'Grace']);
  expect(browser.address.value).toBe('shop.test/?name=Ada');
});

test.each([
  ['is loading', 'Browser', true, 600],
  ['is new in Firefox', 'Firefox ESR', false, 200],
])('no text goes to a page that drops keys while it %s', async (_, app, isBusy, deafMs) => {
  const browser = new Browser(async (one) => {
    one.load();
    one.isBusy = isBusy;
    one.name.isDeaf = true;
    await elapse(deafMs);
    one.isBusy = one.name.isDeaf = false;
  }, app);
  expect(await sentBy(browser)).toEqual(['Ada', 'Grace']);
});

test('a page that never finishes loading still gets its text', async () => {
  const browser = new Browser();
  browser.isBusy = true;
  await runOn(browser.desktop, { script: ONE_NAME });
  expect(browser.name.value).toBe('Ada');
});

test('a field that is replaced just before the typing is found again, and asked about again', async () => {
  const browser = new Browser();
  const onEvent = at('step.started', 1, () => browser.load());
  const { received, kinds } = await runOn(browser.desktop, {
    script: ONE_NAME,
    mode: 'supervised',
    answers: [],
    onEvent,
  });
  expect(received).toEqual(['click Name', 'type Name: Ada']);
  expect(kinds).toEqual(['step', 'step']);
});

test('a field that is replaced every time ends the script with nothing typed', async () => {
  const browser = new Browser();
  const { received, summary } = await runOn(browser.desktop, {
    script: ONE_NAME,
    onEvent({ type }) {
      if (type === 'step.started') browser.load();
    },
  });
  expect(received).toEqual([]);
  expect(summary).toContain('went away before it could be used');
});
