import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import sharp from 'sharp';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { type Desktop, openChromium, startDesktop } from '../support/desktop';
import { call, say, type Script, startModelServer } from '../support/model-server';
import { oscar, patch, plan, runTask, verdict } from '../support/oscar';
import type { Entries } from '../support/permits';
import { startPortal } from '../support/portal';

let desktop: Desktop;
beforeEach(async () => void (desktop = await startDesktop()));
afterEach(() => desktop.stop());

const home = (...parts: string[]) => path.join(desktop.home, ...parts);

async function model(script: Script, permit?: Entries) {
  const server = await startModelServer(script, { permit });
  onTestFinished(() => server.close());
  return server;
}

async function openPortal(options?: Parameters<typeof startPortal>[0]) {
  const portal = await startPortal(options);
  onTestFinished(() => portal.close());
  openChromium(desktop, portal.url);
  const waited = await oscar(
    desktop.env,
    ['exec', '-'],
    "waitFor({ role: 'button', name: 'Save' }, { timeout: 90000 })",
  );
  expect(waited).toMatchObject({ status: 0 });
  return portal;
}

const saveAs = (name: string) => `
  menu('File', 'Save As');
  type(${JSON.stringify(home(name))}, { into: { role: 'textbox', name: 'Name' }, replace: true });
  click({ role: 'button', name: 'Save' });`;

test('Mousepad: a note is written and saved in two model calls', async () => {
  const note = 'a_b+c@x.io "<{|}>" Größe Привет 谢谢谢 😀\nsecond line $(echo no)';
  const server = await model([
    plan(
      {
        goal: 'Write the note',
        done_when: 'The editor holds it',
        code: `launch('Mousepad'); type(${JSON.stringify(note)}, { into: { role: 'textbox' } });`,
        check: "read({ role: 'textbox', window: 'Mousepad' }).includes('Größe')",
      },
      {
        goal: 'Save it',
        done_when: 'note.txt exists',
        code: saveAs('note.txt'),
        check: "files.read('note.txt').includes('谢谢谢')",
      },
    ),
    verdict('passed', 'note.txt holds the note.', 'Saved as note.txt.'),
  ]);
  const run = await runTask(desktop, server, 'Write my note and save it as note.txt');

  expect(run.ending).toMatchObject({
    outcome: 'verified',
    summary: 'Saved as note.txt.',
    done: ['Write the note', 'Save it'],
  });
  expect(run.status).toBe(0);
  expect(await readFile(home('note.txt'), 'utf8')).toBe(note);
  expect(
    run
      .of('state')
      .map(({ state }) => state)
      .join(' '),
  ).toBe('Init Observe Plan Execute Verify Execute Verify Verify Success Reset Init');
  expect(run.of('verified').map(({ result }) => `${result.status} by ${result.method}`)).toEqual([
    'passed by tree',
    'passed by file',
    'passed by model',
  ]);
  expect(server.requests).toHaveLength(2);
  expect(server.requests[0]!.latestText).toMatch(/Installed applications: .*Mousepad/);
  expect(server.requests[1]!.body.messages).toHaveLength(1);
  expect(server.requests[1]!.allText).not.toContain('Write the note');
  expect(server.requests[1]!.allText).toContain(`${JSON.stringify(home('note.txt'))}: created`);
  expect(server.requests[1]!.allText).toMatch(/The picture of entry \d+\. Before: click button "Save", in a dialog/);

  const folder = home('.local/share/oscar/runs', run.ending.runId);
  const [header, ...recorded] = (await readFile(path.join(folder, 'events.jsonl'), 'utf8'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(header).toMatchObject({ version: 1 });
  expect(recorded).toEqual(run.events);
  expect(await readdir(path.join(folder, 'frames'))).toHaveLength(run.of('frame').length);
});

test('Chromium: a form is filled in by the marks of the picture', async () => {
  const portal = await openPortal();
  const server = await model([
    ({ latestText }) => {
      const mark = (what: string) => Number(new RegExp(`\\[(\\d+)\\] ${what}`).exec(latestText)![1]);
      return plan({
        goal: 'Add the customer',
        done_when: 'The page confirms it',
        code: `
          type('Müller & Söhne <AG>', { into: ${mark('textbox "Name"')} });
          type('info@example.test', { into: ${mark('textbox "Email"')} });
          choose(${mark('combobox "Country"')}, 'Germany');
          click(${mark('checkbox "Newsletter"')});
          click(${mark('button "Save"')});`,
        check: "exists({ name: 'Saved Müller & Söhne <AG>' })",
      });
    },
    verdict('passed', 'The page says that it is saved.'),
  ]);
  const run = await runTask(desktop, server, 'Add Müller & Söhne to the portal', '--yes');

  expect(run.ending, run.story).toMatchObject({ outcome: 'verified' });
  expect(portal.records).toEqual([
    { name: 'Müller & Söhne <AG>', email: 'info@example.test', country: 'Germany', newsletter: true },
  ]);

  // The model's picture has a box where the frame says that the mark is.
  const { frame } = run.of('frame')[0]!;
  const { bounds } = frame.marks.find(({ name }) => name === 'Email')!;
  const scale = frame.image.width / frame.screen.width;
  const edge = {
    left: Math.round((bounds.x + bounds.width / 2) * scale),
    top: Math.round(bounds.y * scale) - 2,
    width: 1,
    height: 5,
  };
  const pixels = await sharp(server.requests[0]!.images[0]).extract(edge).raw().toBuffer();
  expect(Math.max(...[0, 1, 2, 3, 4].map((row) => pixels[row * 3]! - pixels[row * 3 + 1]!))).toBeGreaterThan(40);
});

test('Thunar: a folder is made and a file is renamed', async () => {
  await mkdir(home('Inbox'));
  await writeFile(home('Inbox/scan0001.txt'), 'lease');
  const server = await model(
    [
      plan(
        {
          goal: 'Rename the scan',
          done_when: 'lease.txt exists',
          code: `
          open('~/Inbox', { with: 'Thunar' });
          press('ctrl+2');
          click({ name: 'scan0001.txt' });
          press('f2');
          type('lease.txt', { into: { role: 'textbox', window: 'Rename' }, replace: true });
          press('enter');`,
          check: "files.stat('~/Inbox/lease.txt')",
        },
        {
          goal: 'Make the folder',
          done_when: 'It exists',
          code: `
          menu('File', 'Create Folder');
          type('Verträge', { into: { role: 'textbox', window: 'Create New Folder' }, replace: true });
          click({ role: 'button', name: 'Create' });`,
          check: "files.stat('~/Inbox/Verträge')?.type === 'folder'",
        },
      ),
      verdict('passed', 'Both are there.'),
    ],
    { change: ['Thunar', '~/Inbox'] },
  );
  const run = await runTask(desktop, server, 'Tidy my inbox folder');

  expect(run.ending, run.story).toMatchObject({ outcome: 'verified' });
  expect((await readdir(home('Inbox'))).sort()).toEqual(['Verträge', 'lease.txt']);
  expect(await readFile(home('Inbox/lease.txt'), 'utf8')).toBe('lease');
});

test('when the second of three subtasks fails, only it is patched and the first is not run again', async () => {
  const editor = "{ role: 'textbox', window: 'Mousepad' }";
  const second = { goal: 'Add the second line', done_when: 'It is there', check: `read(${editor}).endsWith('two\\n')` };
  const server = await model([
    plan(
      {
        goal: 'Add the first line',
        done_when: 'It is there',
        code: `launch('Mousepad'); type('one\\n', { into: ${editor} });`,
        check: `read(${editor}) === 'one\\n'`,
      },
      { ...second, code: "menu('Edit', 'Append Line');" },
      { goal: 'Save', done_when: 'The file exists', code: saveAs('lines.txt'), check: "files.stat('lines.txt')" },
    ),
    call('act', { subtasks: [{ id: 1, code: "type('one\\n')" }] }),
    patch('The menu has no such item.', { ...second, code: `type('two\\n', { into: ${editor} });` }),
    verdict('passed', 'The file has both lines.'),
  ]);
  const run = await runTask(desktop, server, 'Write two lines to lines.txt', '--yes');

  expect(run.ending, run.story).toMatchObject({ outcome: 'verified' });
  expect(await readFile(home('lines.txt'), 'utf8')).toBe('one\ntwo\n');
  expect(server.requests[1]!.latestText).toMatch(/There is no item "Append Line".*"Undo"/);
  expect(server.requests[2]!.latestText).toContain('Subtask 1 is finished and cannot be changed.');
  expect(run.of('script.started').map(({ subtaskId }) => subtaskId)).toEqual([1, 2, 2, 3]);
  const [first, last] = [run.of('plan')[0]!, run.of('plan').at(-1)!];
  expect(last.subtasks.map(({ code }, index) => code === first.subtasks[index]!.code)).toEqual([true, false, true]);
});

test('a success that the planner only claims does not end in Success', async () => {
  const write = {
    goal: 'Write and save the note',
    done_when: 'note.txt exists',
    code: "launch('Mousepad'); type('never saved', { into: { role: 'textbox' } });",
    check: "files.stat('note.txt') !== null",
  };
  const server = await model([
    plan(write),
    say('Done! I saved note.txt.'),
    call('finish'),
    call('answer', { text: 'It is saved.' }),
  ]);
  const run = await runTask(desktop, server, 'Save a note as note.txt', '--yes');

  expect(await readdir(desktop.home)).not.toContain('note.txt');
  expect(run.of('state').map(({ state }) => state)).not.toContain('Success');
  expect(run.ending).toMatchObject({ outcome: 'attempts-spent', done: [], uncertain: ['Write and save the note'] });
  expect(run.status).toBe(1);
});

test('30 rows end as exactly 30 records, though the server stores row 17 and then answers 500', async () => {
  const portal = await openPortal({ failsAfterStoring: 17 });
  const customers = Array.from({ length: 30 }, (_, index) => [
    `Company ${index + 1}`,
    `office${index + 1}@example.test`,
  ]);
  await writeFile(home('customers.csv'), ['Name,Email', ...customers.map(String)].join('\r\n'));
  const enter = (before: string, after: string, check: string) => `
    each(files.rows('customers.csv'), (row) => {
      ${before}
      type(row.Name, { into: { role: 'textbox', name: 'Name' }, replace: true });
      type(row.Email, { into: { role: 'textbox', name: 'Email' }, replace: true });
      click({ role: 'button', name: 'Save' });
      ${after}
    }, { key: (row) => row.Email, check: (row) => ${check} });`;
  const toList = "click({ role: 'link', name: 'Customers' }); waitFor({ role: 'heading', name: 'Customers' });";
  const subtask = {
    goal: 'Enter the customers',
    done_when: 'The last one is there',
    check: "exists({ name: 'Company 30' })",
  };
  const first = enter('', '', "exists({ name: 'Saved ' + row.Name })");
  const server = await model([
    plan({ ...subtask, code: first }),
    // Trying the same again must not enter row 17 twice.
    patch('Try again.', { ...subtask, code: first }),
    patch('Row 17 may have been stored, so the list decides.', {
      ...subtask,
      code:
        toList +
        enter(
          "click({ role: 'link', name: 'Add a customer' });",
          `waitFor({ name: 'Saved ' + row.Name }); ${toList}`,
          "exists({ role: 'cell', name: row.Email })",
        ),
    }),
    verdict('passed', 'The list has 30 customers.'),
  ]);
  const run = await runTask(desktop, server, 'Enter customers.csv into the portal', '--yes');

  expect(run.ending, run.story).toMatchObject({ outcome: 'verified' });
  expect(portal.records.map(({ name, email }) => [name, email])).toEqual(customers);
  // --yes would allow a step outside without a word, such as to a page that has no address yet.
  expect(run.of('permit')).toHaveLength(1);
  expect(server.requests[1]!.latestText).toContain('16 item(s) passed');
  expect(server.requests[1]!.latestText).toContain('Outcome unknown, as input was sent: "office17@example.test"');
  expect(server.requests[2]!.latestText).toContain('may or may not have been stored');
}, 400_000);
