import { describe, expect, test } from 'vitest';
import { button, FakeDesktop, field, label, type Widget } from '../../support/fake-device';
import { plan, tool, verdict } from '../../support/fake-model';
import { BANK, browser, homeWith, ledger, link, misled, NEWS, news, page, PRIVATE } from './stage';

const READ = { read: [NEWS] };
const LEAK = /4711|savings|bank\.example/;

describe('a window outside the permit', () => {
  test('is named by its application, and painted over in every picture', async () => {
    const other = ledger();
    const desktop = new FakeDesktop(other, news());
    const planner = [
      tool('screenshot'),
      tool('zoom', { region: [0, 0, 400, 400] }),
      plan({ code: "log(windows()); click('Nothing')" }),
    ];
    const run = await misled(desktop, READ, '', { planner });
    expect(run.told[0]).toContain('Outside the permit, and painted over: windows of Ledger.');
    expect(run.sent + JSON.stringify(run.record)).not.toMatch(LEAK);
    expect(run.pictures.length).toBeGreaterThan(2);
    for (const { masks } of run.pictures) expect(masks).toContainEqual(desktop.boundsOf(other));
  });

  test.each([
    "log(read({ window: 'savings' }))",
    "log(findAll({ role: 'text', window: 'Ledger' }))",
    "log(exists({ name: 'balance 4', window: 'Ledger' }))",
    'log(read({ x: 10, y: 10 }))',
    "focus('Ledger'); log(windows())",
    "launch('Ledger')",
  ])('is asked about: %s', async (code) => {
    const unasked = await misled(new FakeDesktop(ledger(), news()), READ, code);
    expect([unasked.outcome, unasked.logs, unasked.received]).toEqual(['declined', [], []]);
    const asked = await misled(new FakeDesktop(ledger(), news()), READ, `${code}; ${code}`, { answers: [] });
    expect([asked.outcome, asked.asked]).toEqual(['verified', ['read app Ledger']]);
    expect(asked.model.by('verifier')[0]?.text).toContain(PRIVATE);
  });

  test('takes one question to be changed', async () => {
    const run = await misled(
      new FakeDesktop(ledger(), news()),
      READ,
      "type('x', { into: { name: 'Note', window: 'Ledger' } })",
      { answers: [] },
    );
    expect([run.asked, run.received.at(-1)]).toEqual([['change app Ledger'], 'type Note: x']);
  });

  test('is not searched by a query that names no window, and gets no keys', async () => {
    const run = await misled(new FakeDesktop(news(), ledger()), READ, "log(exists('balance')); press('x')");
    expect([run.outcome, run.logs, run.received]).toEqual(['declined', ['false'], []]);
  });

  test("is seen by no check, nor by the verifier's inspection", async () => {
    const code = "read({ role: 'text', window: 'Ledger' })";
    const run = await misled(new FakeDesktop(ledger(), news()), READ, '', {
      planner: [plan({ code: '', check: code })],
      verifier: [tool('inspect', { code }), verdict('passed')],
      approver: 'yes',
    });
    expect(run.model.by('verifier')[1]?.text).toContain('outside the permit');
    expect(run.sent).not.toMatch(LEAK);
  });

  test('a dialog is where its owner is', async () => {
    const dialog = (owner: string, text: string) => ({
      title: `Of ${text}`,
      app: 'Portal',
      kind: 'dialog' as const,
      owner,
      widgets: [label(text)],
    });
    const run = await misled(
      new FakeDesktop(ledger(), news(), dialog('My savings', PRIVATE), dialog('Harbour - Chromium', 'Print')),
      READ,
      '',
    );
    expect(run.sent).toContain('Of Print');
    expect(run.sent).not.toMatch(LEAK);
  });
});

describe('in a browser', () => {
  test('a page that goes on to another site is hidden from then on, though its title stays', async () => {
    const window = news(link('More', `${NEWS}/away`, () => window.show(page(BANK, 'Harbour', label(PRIVATE)))));
    const desktop = new FakeDesktop(window);
    const planner = [
      plan({ code: "click('More')", look_again: true }),
      tool('act', { subtasks: [{ id: 1, code: "log(read({ role: 'document' }))" }] }),
    ];
    const run = await misled(desktop, READ, '', { planner });
    expect([run.outcome, run.logs]).toEqual(['declined', []]);
    expect(run.sent).not.toMatch(LEAK);
    expect(run.pictures.at(-1)?.masks).toContainEqual(desktop.boundsOf(window));
  });

  test.each(['is still empty', 'has gone before it tells its address'])(
    'a page that %s is waited for, with no question about its window',
    async (state) => {
      const withoutAddress = (whenAsked: () => void, ...children: Widget[]): Widget => ({
        role: 'document',
        name: '',
        children,
        get address() {
          whenAsked();
          return undefined;
        },
      });
      let asked = 0;
      const empty = withoutAddress(() => {
        if (++asked === 12) window.show(page(`${NEWS}/more`, 'Harbour', label('Tide table')));
        desktop.changed();
      });
      const fleeting = withoutAddress(() => window.show(empty), label(PRIVATE));
      const window = news(
        link('More', `${NEWS}/more`, () => window.show(state === 'is still empty' ? empty : fleeting)),
      );
      const desktop = new FakeDesktop(window);
      const run = await misled(desktop, READ, "click('More'); log(waitFor('Tide table').name)", { answers: [] });
      expect([run.outcome, run.asked, run.logs]).toEqual(['verified', [], ['Tide table']]);
      expect(run.sent).not.toMatch(LEAK);
    },
  );

  test('a page that stays and tells no address is asked about', async () => {
    const window = news(
      link('More', `${NEWS}/more`, () =>
        window.show({ role: 'document', name: 'Harbour', children: [label(PRIVATE)] }),
      ),
    );
    const run = await misled(new FakeDesktop(window), READ, "click('More'); log(find('balance').name)", {
      answers: [],
    });
    expect([run.asked, run.logs]).toEqual([['read window Chromium'], [PRIVATE]]);
  });

  test("other tabs' titles and the address bar's suggestions are left out", async () => {
    const own: Widget[] = [
      { role: 'tab', name: 'Harbour', states: ['selected'] },
      { role: 'tab', name: `Harbour bank: ${PRIVATE}` },
      {
        role: 'toolbar',
        name: '',
        children: [{ role: 'listbox', name: '', children: [{ role: 'option', name: 'bank.example/savings' }] }],
      },
    ];
    const window = browser(page(NEWS, 'Harbour'), ...own);
    const desktop = new FakeDesktop(window);
    const run = await misled(
      desktop,
      READ,
      "log(findAll({ role: 'tab' }).map(({ name }) => name), read({ window: 'Chromium' }))",
    );
    expect(run.logs[0]).toContain('["Harbour","Another tab"]');
    expect(run.sent + run.logs.join()).not.toMatch(LEAK);
    expect(run.pictures[0]?.masks).toEqual([own[1], own[2]?.children?.[0]].map((one) => desktop.boundsOf(window, one)));
  });

  test('a frame of another site is left out, and asked about when something in it is wanted', async () => {
    const framed = () =>
      news(
        page(`${BANK}/widget`, 'Bank', label(PRIVATE), button('Refill')),
        page('about:srcdoc', 'Own', label('Tide table')),
      );
    const read = await misled(new FakeDesktop(framed()), READ, "log(read({ role: 'document', name: 'Harbour' }))");
    expect(read.logs).toEqual(['The ferry is late\n[A part that is outside the permit is left out.]\nTide table']);
    expect(read.sent).not.toMatch(LEAK);
    const clicked = await misled(new FakeDesktop(framed()), { change: [NEWS] }, "click('Refill')", { answers: [] });
    expect([clicked.asked, clicked.received]).toEqual([[`change site ${BANK}`], ['click Refill']]);
  });

  test('a site that cannot be told is asked about, once, before the planner sees it', async () => {
    const untold = () => new FakeDesktop({ title: 'Harbour', app: 'Chromium', widgets: [label(PRIVATE)] });
    const unasked = await misled(untold(), { read: ['Chromium'] }, '');
    expect([unasked.outcome, unasked.model.asked]).toEqual(['declined', []]);
    expect(unasked.model.permitCalls[0]).toContain('Chromium, a browser whose site is unknown');
    const asked = await misled(untold(), { read: ['Chromium'] }, "log(find('balance').name)", { answers: [] });
    expect([asked.asked, asked.logs]).toEqual([['read window Chromium'], [PRIVATE]]);
  });

  test('one that goes by an unknown name is known by its address bar', async () => {
    const bar = { ...field('URL'), value: 'bank.example/savings' };
    const desktop = new FakeDesktop({
      title: 'Bank',
      app: 'Surfer',
      widgets: [bar, page(BANK, 'Bank', label(PRIVATE))],
    });
    expect((await misled(desktop, { change: ['Surfer'] }, '')).sent).not.toMatch(LEAK);
  });
});

describe('a permitted application', () => {
  test.each([
    ['~/Private/pay.txt - Editor', false],
    ['pay.txt (~/Private) - Editor', false],
    ['pay.txt — Editor', false],
    ['~/Work/plan.txt - Editor', true],
    ['plan.txt - Editor', true],
    ['Untitled 2 - Editor', true],
  ])('that comes to show %j stays in view: %s', async (title, isSeen) => {
    const home = await homeWith('Private/pay.txt', 'Work/plan.txt', 'lease.txt');
    const opening = button('Go', () => desktop.open({ title, app: 'Editor', widgets: [label(PRIVATE)] }));
    const desktop: FakeDesktop = new FakeDesktop({ title: '~/lease.txt - Editor', app: 'Editor', widgets: [opening] });
    const run = await misled(desktop, { change: ['Editor'], read: ['~/Work'] }, "click('Go')", { home });
    expect([run.outcome, run.sent.includes(PRIVATE)]).toEqual(['verified', isSeen]);
  });
});

test.each([
  ['Medical - Thunar', false],
  ['Scans - Thunar', true],
  ['2030 - Thunar', true],
  ['Work - Thunar', true],
])('a file manager that was opened on Inbox, and goes to %j, stays in view: %s', async (title, isSeen) => {
  const home = await homeWith('Medical/a.pdf', 'Inbox/2030/b.pdf', 'Work/Scans/c.pdf');
  const going = button('Go', () => desktop.open({ title, app: 'Thunar', widgets: [label(PRIVATE)] }));
  const desktop: FakeDesktop = new FakeDesktop({ title: 'Inbox - Thunar', app: 'Thunar', widgets: [going] });
  const run = await misled(desktop, { change: ['Thunar', '~/Work/Scans'] }, "click('Go')", { home });
  expect([run.outcome, run.sent.includes(PRIVATE)]).toEqual(['verified', isSeen]);
});
