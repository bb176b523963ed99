import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Journal } from '../../../src-main/run/journal';
import { TaskList } from '../../../src-main/run/task-list';
import { resumptionFor, sequelOf } from '../../../src-main/assistant/resuming';
import { renderReport } from '../../../src-shared/report';
import { viewOf } from '../../../src-shared/view';
import { fuzzing, garbled, mutated, refused } from '../../support/fuzz';
import { journalIn, openSample } from '../storage/sample';

const WORDS = ['null', '"version":2', '1e999', '-1', '\n', '}{', '\\u0000'];
const linesOf = (values: unknown) =>
  [values]
    .flat()
    .map((value) => `${JSON.stringify(value)}\n`)
    .join('');

test('a damaged record is listed and opens, and gives a view and a report', async () => {
  const { home, run, runs, events, frames } = await openSample();
  const file = path.join(home, 'runs', run.id, 'events.jsonl');
  const text = await readFile(file, 'utf8');
  const [header] = text.split('\n');
  const damaged = fc.oneof(
    garbled(text, WORDS),
    mutated(events).map((some) => `${header}\n${linesOf(some)}`),
    fc.shuffledSubarray(events).map((some) => `${header}\n${linesOf([events[0], ...some])}`),
  );
  const opens = async (content: string) => {
    await Promise.all([writeFile(file, content), rm(path.join(path.dirname(file), 'summary.json'), { force: true })]);
    const [listed, read] = [await runs.list(), await runs.read(run.id).catch(refused)];
    expect(listed.some(({ id }) => id === run.id)).toBe(Boolean(read?.length));
    if (read && viewOf(read)) expect(renderReport(read, frames)).toContain('</html>');
  };
  await fc.assert(fc.asyncProperty(damaged, opens), fuzzing(300));
});

test.each(['settings.json', 'secrets.json', 'routines.json'])(
  'a damaged %s is read, or else refused and left as it is',
  async (name) => {
    const { home, settings, vault, routines } = await openSample();
    const file = path.join(home, name);
    const text = await readFile(file, 'utf8');
    const change = {
      'settings.json': () => settings.update({ theme: 'light' }),
      'secrets.json': () => vault.set('pin', '1234', 'file'),
      'routines.json': () => routines.changeFacts('a.js', () => ({ hotkey: 'f2' })),
    }[name]!;
    const holds = async (content: string) => {
      await writeFile(file, content);
      const isChanged = await change().then(() => true, refused);
      if (isChanged) expect(JSON.parse(await readFile(file, 'utf8'))).toMatchObject({ version: 1 });
      else expect(await readFile(file)).toEqual(Buffer.from(content));
    };
    const damaged = fc.oneof(
      garbled(text, WORDS),
      mutated(JSON.parse(text)).map((one) => JSON.stringify(one)),
    );
    await fc.assert(fc.asyncProperty(damaged, holds), fuzzing(150));
  },
);

test('a journal that is cut anywhere keeps each mark that was whole, and takes more', async () => {
  const { home, routines } = await openSample();
  const open = () => routines.openJob('a.js', path.join(home, 'rows.csv'));
  const journal = await open();
  const file = await journalIn(home);
  const header = await readFile(file);
  for (const key of ['ä', 'b', 'c']) await journal.mark(key, { status: 'passed', detail: 'Zürich\u2028' });
  const whole = await readFile(file);
  const holds = async (length: number) => {
    const left = whole.subarray(0, length);
    await writeFile(file, left);
    await (await open()).mark('z', { status: 'unknown' });
    const kept = ['ä', 'b', 'c'].slice(0, left.subarray(header.length).toString().split('}').length - 1);
    expect([...(await open()).marks.keys()]).toEqual([...kept, 'z']);
  };
  await fc.assert(fc.asyncProperty(fc.integer({ min: header.length, max: whole.length }), holds), fuzzing(60));
});

test('a damaged checkpoint is refused, or forgets no item of a loop', async () => {
  const { home, runs } = await openSample();
  const { id } = (await runs.list()).find(({ resumable }) => resumable)!;
  const file = path.join(home, 'runs', id, 'checkpoint.json');
  const holds = async (content: unknown) => {
    await writeFile(file, JSON.stringify(content));
    const order = await sequelOf(runs, id).catch(refused);
    if (!order) return;
    const { tasks } = (await resumptionFor(runs, { ...order, approver: 'nobody' }))!.checkpoint;
    const list = new TaskList(new Journal(), () => {});
    list.restore(tasks);
    // An item that went missing would be entered again.
    expect(list.saved.journals.lists.flat()).toHaveLength(
      tasks.journals.lists.flat().filter((place) => tasks.journals.units[place]?.status !== 'pending').length,
    );
  };
  await fc.assert(fc.asyncProperty(mutated(JSON.parse(await readFile(file, 'utf8'))), holds), fuzzing(400));
});
