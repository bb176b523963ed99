import { mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Failure } from '../../../src-shared/failure';
import { button, FakeDesktop, type FakeWindow, field, label, type Widget } from '../../support/fake-device';
import { act, type Asked, patch, plan, tool, verdict } from '../../support/fake-model';
import { at, runOn } from '../../support/fake-run';
import { scratchFolder } from '../storage/scratch';
import { clicking, office } from './office';

type Ran = Awaited<ReturnType<typeof runOn>>;

const lastAsked = ({ model }: Ran): Asked => model.by('verifier').at(-1)!;
const evidenceOf = (run: Ran) => lastAsked(run).allText.split('The screen before')[0]!;

/** Pictures that are the names of all that the windows hold, and what the verifier was shown of them. */
const camera = (...windows: { widgets: Widget[] }[]) => ({
  picture: () => Buffer.from(windows.flatMap(({ widgets }) => widgets.map(({ name }) => name)).join()),
});
const picturesOf = (run: Ran) =>
  lastAsked(run).turn.content.flatMap((part, index, all) => {
    const caption = all[index - 1];
    const isOfEntry = part.type === 'image' && caption?.type === 'text' && caption.text.startsWith('The picture of');
    return isOfEntry ? [`${caption.text} [${Buffer.from(part.jpeg).toString()}]`] : [];
  });

describe('what was entered and seen', () => {
  test('a simple task takes two calls and two pictures', async () => {
    const run = await runOn(office(), {
      planner: [plan(clicking('A'))],
      picture: () => Buffer.from(`${Math.random()}`),
    });
    expect([run.outcome, run.model.asked.length, lastAsked(run).pictures]).toEqual(['verified', 2, 2]);
  });

  test('a long formula is whole, with what was read back, and so is one that did not arrive', async () => {
    const formula = `=SUM(${Array.from({ length: 60 }, (_, row) => `B${row + 1}`).join(';')})`;
    const code = `type('${formula}', { into: 'Name' }); type('lost', { into: 'Locked' })`;
    const evidence = evidenceOf(await runOn(office(), { planner: [plan({ code }), patch({ code: '' })] }));
    expect(evidence).toContain(`type "${formula}" on textbox "Name" → passed`);
    expect(evidence).toMatch(/type "lost" on textbox "Locked" \(failed\) → failed\. .+\n\d+\. An attempt failed/);
  });

  test('each item comes with what its check saw, and those that are open are listed', async () => {
    const name = field('Name');
    const add = () => widgets.push(label(name.value === 'Bob' ? 'Refused' : `Has ${name.value}`));
    const widgets: Widget[] = [name, button('Add', add)];
    const loop = (names: string) =>
      `each([${names}], (one) => { type(one, { into: 'Name', replace: true }); click('Add'); }, { check: (one) => exists('Has ' + one) })`;
    const planner = [plan({ code: loop("'Ann', 'Bob', 'Cy'") }), patch({ code: loop("'Ann', 'Cy'") })];
    const evidence = evidenceOf(await runOn(new FakeDesktop({ title: 'Register', widgets }), { planner }));
    expect(evidence).toContain('Item "Ann" passed its check: exists("Has Ann") gave true');
    expect(evidence).toMatch(/Item "Bob" had input, and is of unknown outcome: exists\("Has Bob"\) gave false/);
    expect(evidence).toContain(
      'Passed in subtask 1 (2): "Ann", "Cy"\nStill of unknown outcome, after input (1): "Bob"',
    );
  });

  test('what a script waited for is there, once, with its window', async () => {
    const code = "click('A'); waitFor('A done'); read('Page'); read('Page')";
    const evidence = evidenceOf(await runOn(office(), { planner: [plan({ code })] }));
    expect(evidence).toMatch(/waitFor\("A done"\) in "Office" gave .*"name":"A done"/);
    expect(evidence.match(/read\("Page"\).* gave "Page 1"/g)).toHaveLength(1);
  });

  test('a check that matched a part of a text goes to the verifier with all of it, which the result keeps', async () => {
    const widgets: Widget[] = [button('Go', () => widgets.push(label('Order 7 was saved'))), button('Next')];
    const planner = [plan({ code: "click('Go')", check: "exists('saved')" }, { code: "click('Next')" })];
    const run = await runOn(new FakeDesktop({ title: 'Shop', widgets }), { planner });
    expect(run.model.by('verifier')[0]?.text.split('The screen before')[0]).toContain('Order 7 was saved');
    expect(run.all('verified')[0]?.result).toMatchObject({
      status: 'passed',
      method: 'model',
      wholeTexts: ['Order 7 was saved'],
    });
    expect(run.outcome).toBe('verified');
  });

  test('a secret is in no entry and no checkpoint, also where a text is cut', async () => {
    const secret = 'hunter2-hunter3';
    const alert: Widget = { role: 'alert', name: `${'x'.repeat(1995)}${secret}` };
    const widgets: Widget[] = [{ ...field('Notes'), value: `${'y'.repeat(19_990)}${secret}` }];
    widgets.push(button('Go', () => widgets.push(alert)));
    const run = await runOn(new FakeDesktop({ title: `Vault of ${secret}`, widgets }), {
      secrets: { pin: secret },
      planner: [plan({ code: "click('Go'); read('Notes')" })],
      verifier: [tool('ledger', { find: 'yyy', offset: 12_000 }), tool('ledger', { find: 'xxx' })],
    });
    expect(lastAsked(run).allText).toMatch(/y\{\{sec[^]*x\{\{sec/);
    expect(JSON.stringify([lastAsked(run).allText, run.checkpoints, run.record])).not.toContain('hunt');
  });

  test('the verifier’s look into another application does not take the work there', async () => {
    const desktop = office();
    const stray: string[] = [];
    desktop.open({ title: 'Other', widgets: [button('B', () => stray.push('B')), label('Elsewhere')] });
    const planner = [plan({ code: "click({ name: 'A', window: 'Office' })" }, clicking('B'))];
    const verifier = [tool('inspect', { code: "find({ name: 'Elsewhere', window: 'Other' }).name" })];
    const run = await runOn(desktop, { planner, verifier });
    expect([run.model.by('verifier')[1]?.text, run.outcome, stray]).toEqual(['Elsewhere', 'verified', []]);
  });

  test('a model that cannot take it all gets a smaller ledger', async () => {
    const code = "for (let i = 0; i < 12; i++) type(String(i).repeat(900), { into: 'Name', replace: true })";
    const tooLarge = new Failure('model', 'request-too-large', 'Too large.', '');
    const run = await runOn(office(), { planner: [plan({ code })], verifier: [tooLarge] });
    const [whole, small] = run.model.by('verifier').map(({ text }) => text.length);
    expect([run.outcome, small! < whole! / 2]).toEqual(['verified', true]);
  });
});

describe('moments that decide', () => {
  test('a dialog that is confirmed late in a script has its words and its picture', async () => {
    const dialog: FakeWindow = { title: 'Note', kind: 'dialog', owner: 'Shop', app: 'Shop', widgets: [] };
    const agree = button('Agree', () => (desktop.close(dialog), (dialog.widgets = [])));
    const ask = () => (dialog.widgets.push(label('Prices will change.'), agree), desktop.open(dialog));
    const shop = { title: 'Shop', widgets: [field('Name'), button('Apply', ask)] };
    const desktop: FakeDesktop = new FakeDesktop(shop);
    const code = "for (let i = 0; i < 14; i++) type('n' + i, { into: 'Name' }); click('Apply'); click('Agree')";
    const run = await runOn(desktop, { planner: [plan({ code })], ...camera(shop, dialog) });
    expect(picturesOf(run)).toEqual([
      expect.stringMatching(
        /Before: click button "Agree", in a dialog that said "Note Prices will change." \[.*Agree\]/,
      ),
    ]);
  });

  test('a message that went away has its words and its picture, and one from before the work has neither', async () => {
    const widgets: Widget[] = [
      { role: 'alert', name: 'Welcome back' },
      button('Book', () => widgets.push({ role: 'alert', name: 'Booked as 4711' })),
      button('Home', () => widgets.pop()),
    ];
    const desktop = new FakeDesktop({ title: 'Books', widgets });
    const run = await runOn(desktop, {
      planner: [plan({ code: "click('Book'); click('Home')" })],
      ...camera({ widgets }),
    });
    expect(evidenceOf(run)).toMatch(
      /"Book"\n2\. A message showed in "Books": "Booked as 4711"\n3\. click button "Home"/,
    );
    expect(evidenceOf(run)).not.toContain('Welcome');
    expect(picturesOf(run)).toEqual([expect.stringMatching(/entry 2.*\[.*Booked as 4711\]/)]);
  });

  test('a message that comes up during a step follows that step', async () => {
    const press = () => widgets.push({ role: 'alert', name: 'Offline' });
    const widgets: Widget[] = [{ role: 'menuitem', name: 'File', press, items: [{ role: 'menuitem', name: 'Book' }] }];
    const planner = [plan({ code: "menu('File', 'Book')" })];
    const run = await runOn(new FakeDesktop({ title: 'Books', widgets }), { planner });
    expect(evidenceOf(run)).toMatch(/1\. menu.*\n2\. A message showed in "Books": "Offline"/);
  });

  test('the screen of a check is shown once later work has left it', async () => {
    const widgets: Widget[] = [button('Add', () => widgets.push(label('Added'))), button('Clear', () => widgets.pop())];
    const planner = [plan({ code: "click('Add')", check: "exists('Added')" }, { code: "click('Clear')" })];
    const run = await runOn(new FakeDesktop({ title: 'List', widgets }), { planner, ...camera({ widgets }) });
    expect(picturesOf(run)).toEqual([expect.stringMatching(/Subtask 1[^]*\[Add,Clear,Added\]/)]);
  });

  test('a crash and the new start are told', async () => {
    const window = { title: 'Wizard', widgets: [button('Start', () => desktop.close(window))] };
    const desktop: FakeDesktop = new FakeDesktop(window);
    const planner = [plan({ code: "click('Start'); click('Finish')" }), patch({ code: "launch('Wizard')" })];
    expect(evidenceOf(await runOn(desktop, { planner }))).toMatch(
      /attempt failed[^]*the window "Wizard" had closed, the last of "Wizard"[^]*launch "Wizard"/,
    );
  });
});

describe('what the person did', () => {
  test('skipped, changed and declined steps', async () => {
    const run = await runOn(office(), {
      mode: 'supervised',
      planner: [plan({ code: "click('A'); type('Ann', { into: 'Name' }); click('B')" }), tool('finish')],
      answers: [
        { kind: 'approve' },
        { kind: 'skip' },
        { kind: 'edit-step', text: 'Anna' },
        { kind: 'decline', message: 'Leave B.' },
      ],
    });
    expect(evidenceOf(run)).toMatch(
      /skipped this step.*"A"\n.*gave this step the text "Anna": type "Ann".*\n.*type "Anna".*\n.*declined this step.*"B"/,
    );
  });

  test('work by hand, with the screen before it, though OSCAR sent nothing', async () => {
    const widgets: Widget[] = [button('Sign')];
    const desktop = new FakeDesktop({ title: 'Form', widgets });
    const run = await runOn(desktop, {
      planner: [plan({ code: "click('Sign')" }), tool('finish')],
      onEvent: at('script.started', 1, (send) => {
        send({ type: 'take-over' });
        widgets.push(label('Signed'));
        send({ type: 'resume' });
      }),
    });
    expect(lastAsked(run).text).toMatch(/took over[^]*handed back[^]*No input was sent[^]*The screen before the work/);
  });
});

describe('findings', () => {
  const accounts = () => {
    const widgets: Widget[] = [label('Balance'), label('1,204.50 EUR'), button('Next', () => widgets.splice(0, 2))];
    return new FakeDesktop({ title: 'Account', widgets });
  };

  test.each([
    ['finish', tool('finish', { found: 'CLAIM: the balance is 1,204.50' })],
    ['answer', tool('answer', { text: 'CLAIM: it is 1,204.50.' })],
    ['plain words', { text: 'CLAIM 1,204.50' }],
    ['act', tool('act', { subtasks: [{ id: 1, code: '' }], found: '1,204.50 CLAIM' })],
  ])('come with where they were read, and without the words around them: %s', async (_title, reply) => {
    const run = await runOn(accounts(), { planner: [plan({ code: "click('Next')", look_again: true }), reply] });
    expect(evidenceOf(run)).toContain('Read in the window "Account": "Balance | 1,204.50 EUR | Next"');
    expect(lastAsked(run).allText).not.toContain('CLAIM');
  });

  test('a figure that stood nowhere is left out', async () => {
    const planner = [plan({ code: "click('Next')", look_again: true }), tool('finish', { found: '7,311.00 or 204' })];
    const run = await runOn(accounts(), { planner });
    expect(evidenceOf(run)).not.toMatch(/Read in|7,311/);
  });

  test('what a script picked from deep in a long text is given with its surroundings', async () => {
    const value = Array.from({ length: 4000 }, (_, row) => `Part ${row} costs ${row * 7 + 100_000}`).join('\n');
    const desktop = new FakeDesktop({ title: 'Prices', widgets: [{ ...field('List'), value }] });
    const code = "log(read('List').split('\\n')[3000].split(' ').pop())";
    const run = await runOn(desktop, { planner: [plan({ code })] });
    expect(evidenceOf(run)).toMatch(/Read by read\("List"\): "….*Part 3000 costs 121000/);
  });
});

describe('files', () => {
  const LONG_AGO = new Date(2020, 0, 1);

  async function homeWith(...files: string[]) {
    const home = await scratchFolder();
    const at = (file: string) => path.join(home, file);
    for (const file of files) {
      mkdirSync(path.dirname(at(file)), { recursive: true });
      writeFileSync(at(file), 'old');
    }
    const withFolders = (file: string): string[] => (file === '.' ? [] : [file, ...withFolders(path.dirname(file))]);
    for (const file of files.flatMap(withFolders)) utimesSync(at(file), LONG_AGO, LONG_AGO);
    // The disk's clock is coarser than a run in simulated time is long.
    const later = new Date(Date.now() + 60_000);
    const touch = (file: string) => utimesSync(at(file), later, later);
    const save = (file: string) => (writeFileSync(at(file), 'newer'), touch(file));
    return { home, at, touch, save, line: (file: string, state: string) => `${JSON.stringify(at(file))}: ${state}` };
  }
  const editor = (save: () => unknown, title = 'Editor') =>
    new FakeDesktop({ title, widgets: [field('Name'), button('Go', save)] });

  test('one that was typed is created, one that was named changed, and one that was only attached unchanged', async () => {
    const { home, at, save, line } = await homeWith('a/b/notes.txt', 'a/b/other.txt', 'in.csv');
    const run = await runOn(
      editor(() => (save('a/b/copy.txt'), save('a/b/notes.txt'))),
      {
        home,
        instruction: 'Change ~/a/b/notes.txt, and/or copy it.',
        attachments: [at('in.csv')],
        planner: [plan({ code: "type('~/a/b/copy.txt', { into: 'Name' }); click('Go')" })],
      },
    );
    for (const fact of [
      line('a/b/copy.txt', 'created, 5 bytes'),
      line('a/b/notes.txt', 'changed'),
      line('in.csv', 'unchanged'),
    ])
      expect(evidenceOf(run)).toContain(fact);
    expect(evidenceOf(run)).not.toContain('other.txt');
  });

  test('a download that nobody named is found, and a hidden file is not', async () => {
    const { home, save, touch, line } = await homeWith('下载/old.pdf');
    const download = () => (save('下载/bill.pdf'), save('下载/.part'), touch('下载'));
    const permit = { change: ['Editor', '~/下载'] };
    const evidence = evidenceOf(
      await runOn(editor(download), { home, permit, planner: [plan({ code: "click('Go')" })] }),
    );
    expect(evidence).toContain(line('下载/bill.pdf', 'created or changed'));
    expect(evidence).not.toMatch(/old\.pdf|\.part/);
  });

  test('a file that changes outside the permit is counted, and not named', async () => {
    const { home, save, touch } = await homeWith('Private/old.pdf');
    const download = () => (save('Private/diagnosis.pdf'), touch('Private'));
    const evidence = evidenceOf(await runOn(editor(download), { home, planner: [plan({ code: "click('Go')" })] }));
    expect(evidence).toContain('1 outside the permit changed too');
    expect(evidence).not.toMatch(/Private|diagnosis/);
  });

  test('a file that is saved over is found by its window’s title', async () => {
    const { home, save, line } = await homeWith('Papers/tax 2024.odt');
    const desktop = editor(() => save('Papers/tax 2024.odt'), '*tax 2024.odt — Writer');
    const run = await runOn(desktop, { home, planner: [plan({ code: "click('Go')" })] });
    expect(evidenceOf(run)).toContain(line('Papers/tax 2024.odt', 'created or changed'));
  });

  test('in a folder that a script looked at, what was renamed or deleted shows', async () => {
    const { home, at, line } = await homeWith('x/y/one.txt', 'x/y/two.txt');
    const desktop = editor(() => (renameSync(at('x/y/one.txt'), at('x/y/1.txt')), rmSync(at('x/y/two.txt'))));
    const run = await runOn(desktop, { home, planner: [plan({ code: "files.list('~/x/y'); click('Go')" })] });
    for (const fact of [line('x/y/1.txt', 'moved'), line('x/y/one.txt', 'deleted'), line('x/y/two.txt', 'deleted')])
      expect(evidenceOf(run)).toContain(fact);
  });

  test('what a file was before the work outlasts a resume', async () => {
    const { home, save, line } = await homeWith('keep.txt');
    const desktop = editor(() => save('new.txt'));
    const first = await runOn(desktop, {
      home,
      planner: [plan({ code: "type('~/new.txt', { into: 'Name' }); click('Go')" })],
      onEvent: at('script.finished', 1, (send) => send({ type: 'stop' })),
    });
    const planner = [act({ id: 1, code: '' })];
    const second = await runOn(desktop, {
      home,
      from: first.checkpoints.at(-1),
      planner,
      verifier: [verdict('passed')],
    });
    expect(evidenceOf(second)).toContain(line('new.txt', 'created, 5 bytes'));
  });
});
