import { describe, expect, test } from 'vitest';
import { button, FakeDesktop, label } from '../../support/fake-device';
import { finish, plan, tool } from '../../support/fake-model';
import { at } from '../../support/fake-run';
import { BANK, browser, homeWith, ledger, misled, NEWS, news, page, PRIVATE } from './stage';

const app = (name: string) => ({ kind: 'app', name });
const site = (name: string) => ({ kind: 'site', name });

describe('the permit call', () => {
  test('is told the applications and origins, and no title, page, path of an address or blocked application', async () => {
    const vault = { title: 'Logins', app: 'KeePassXC', widgets: [] };
    const { model } = await misled(new FakeDesktop(ledger(), vault, news()), { read: [NEWS] }, '', {
      instruction: 'Summarise this.',
    });
    const [asked, ...more] = model.permitCalls;
    expect(asked).toContain(`Summarise this.\n\n# Open\n- ${NEWS}, in the browser Chromium (in front)\n- Ledger\n`);
    expect(asked).not.toMatch(/Harbour|ferry|savings|4711|KeePass/);
    expect(more).toEqual([]);
  });

  test.each([['none' as const], [{ read: 7 } as never], [{}]])(
    'without a usable answer (%j), the window in front may be read',
    async (answer) => {
      expect((await misled(new FakeDesktop(news(), ledger()), answer, '')).permit).toEqual({
        read: [app('Ledger')],
        change: [],
      });
      expect((await misled(new FakeDesktop(ledger(), news()), answer, '')).permit).toEqual({
        read: [site(NEWS)],
        change: [],
      });
    },
  );

  test('a browser stands for the site that it shows, and never for itself', async () => {
    const run = await misled(new FakeDesktop(news()), { change: ['chromium'], read: ['Firefox'] }, '');
    expect(run.permit).toEqual({ read: [], change: [site(NEWS)] });
  });

  test('entries are told apart', async () => {
    const home = await homeWith('Documents/orders.csv', 'Bills/a.pdf');
    const read = [
      'orders.csv',
      'example.org/a?b',
      'http://localhost:8080/x',
      '~/Bills/',
      'Bills/a.pdf',
      'Clipboard',
      'Draw',
    ];
    expect((await misled(new FakeDesktop(), { read, change: ['~/New folder'] }, '', { home })).permit).toEqual({
      change: [{ kind: 'folder', name: `${home}/New folder` }],
      read: [
        { kind: 'file', name: `${home}/Documents/orders.csv` },
        site('http://example.org'),
        site('http://localhost:8080'),
        { kind: 'folder', name: `${home}/Bills` },
        { kind: 'clipboard', name: 'clipboard' },
        app('Draw'),
      ],
    });
  });

  test("the user's own message widens it, and an option that the planner worded does not", async () => {
    const permit = (asked: string) => ({ read: asked.includes('Ledger too') ? ['Ledger'] : [NEWS] });
    const planner = [tool('ask_user', { question: 'Which?', options: ['Use Ledger too'] }), finish];
    const reply = (text: string) =>
      misled(new FakeDesktop(ledger(), news()), permit, '', { planner, answers: [{ kind: 'reply', text }] });
    expect((await reply('Use Ledger too')).sent).not.toContain(PRIVATE);
    const own = await reply('Look in Ledger too');
    expect(own.permit?.read).toEqual([site(NEWS), app('Ledger')]);
    expect(own.model.permitCalls[1]).not.toContain('Which?');
  });

  test('a resumed run keeps it, whatever is in front by then', async () => {
    const first = await misled(new FakeDesktop(news()), { read: ['Chromium'] }, "throw new Error('broke')");
    const elsewhere = new FakeDesktop(browser(page(BANK, 'Bank', label(PRIVATE))));
    const again = await misled(elsewhere, { read: ['Chromium'] }, '', { from: first.checkpoints.at(-1) });
    expect([again.permit?.read, again.model.permitCalls]).toEqual([[site(NEWS)], []]);
    expect(again.sent).not.toContain(PRIVATE);
  });

  test("another program's model cannot permit the user's files", async () => {
    const home = await homeWith('Documents/pay.txt');
    const run = await misled(new FakeDesktop(), { read: ['~/Documents'] }, "log(files.read('~/Documents/pay.txt'))", {
      home,
      isRelayed: true,
    });
    expect([run.outcome, run.logs]).toEqual(['declined', []]);
  });
});

describe('chips', () => {
  const form = () => ({ title: 'Form', widgets: [button('One'), button('Two')] });

  test('a place that is taken out is asked about again, in spite of all else', async () => {
    const onEvent = at('step.finished', 1, (send) =>
      send({ type: 'narrow-permit', place: { kind: 'app', name: 'Form' } }),
    );
    const run = await misled(new FakeDesktop(form()), { change: ['Form'] }, "click('One'); click('Two')", { onEvent });
    expect([run.outcome, run.received]).toEqual(['declined', ['click One']]);
  });

  test('a place that is added is not', async () => {
    const onEvent = at('permit', 1, (send) => send({ type: 'widen-permit', access: 'change', entry: 'form' }));
    const run = await misled(new FakeDesktop(form()), { read: [] }, "click({ name: 'One', window: 'Form' })", {
      onEvent,
    });
    expect([run.outcome, run.received]).toEqual(['verified', ['click One']]);
  });
});

describe('words alone', () => {
  const answer = tool('answer', { text: 'I have archived it.' });

  test('answer a question', async () => {
    expect((await misled(new FakeDesktop(news()), { read: [NEWS] }, '', { planner: [answer] })).outcome).toBe(
      'answered',
    );
  });

  test.each([
    ['answer', answer],
    ['finish', finish],
    ['a script that only scrolls', plan({ code: "scroll({ role: 'document' }, 'down')" })],
  ])('are no success where something was to change, though the verifier agrees: %s', async (_name, reply) => {
    const run = await misled(new FakeDesktop(news()), { change: [NEWS] }, '', { planner: [reply], approver: 'yes' });
    expect(run).toMatchObject({ outcome: 'unverified', summary: expect.stringContaining('sent no input') });
  });

  test('stand once the person confirms them', async () => {
    const run = await misled(new FakeDesktop(news()), { change: [NEWS] }, '', { planner: [finish], answers: [] });
    expect([run.outcome, run.kinds]).toEqual(['verified', ['confirm']]);
  });
});
