import { createHash } from 'node:crypto';
import { cp, readdir, readFile, realpath, rename, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { framesOfReport, renderReport } from '../../src-shared/report';
import type { Replay } from '../../src-shared/routines';
import { createAssistant } from '../../src-main';
import { clock } from '../../src-main/base/clock';
import { Connections } from '../../src-main/devices/connections';
import { ModelChoice } from '../../src-main/models/choice';
import type { RunOrder } from '../../src-main/ports/assistant';
import { useSimulatedTime } from '../support/fake-clock';
import { button, FakeDesktop, field, label, type Widget } from '../support/fake-device';
import { act, FakeModel, type Line } from '../support/fake-model';
import { failure, scratchFolder } from './storage/scratch';

useSimulatedTime();

const SAMPLES = path.join(import.meta.dirname, '../fixtures/stored/released');
const MADE_IN = '/tmp/oscar-sample';
const MADE_AT = Date.parse('2026-12-31T15:03:00Z');
const ALL = ['Ann in Oslo', 'Bob in Rome', 'Cy in Lima', 'Di in Bern'];

/** The application that the samples were made on. `typed` is what its fields still hold. */
function register(stored: string[], typed = ['', '']) {
  const records = [...stored];
  const [name, city] = [field('Name'), field('City')];
  [name.value, city.value] = typed;
  const add = button('Add', () => {
    records.push(`${name.value} in ${city.value}`);
    widgets.push(label(`Has ${records.at(-1)}`));
    name.value = city.value = '';
  });
  const widgets: Widget[] = [name, city, add, ...records.map((record) => label(`Has ${record}`))];
  return { desktop: new FakeDesktop({ title: 'Register', widgets }), records };
}

/** The two states that the crash may have left the application in. */
const afterCrash = (hadArrived: boolean) =>
  hadArrived ? register(ALL.slice(0, 3)) : register(ALL.slice(0, 2), ['Cy', 'Lima']);

/** Puts the desktop in memory and the scripted model where the assistant looks for real ones. */
function standIn(desktop: FakeDesktop, planner: Line[]) {
  const device = desktop.device('/home/user');
  const { screen } = device;
  const capture: typeof screen.capture = async (...asked) => {
    const { rect } = await screen.capture(...asked);
    return { rect, pixels: new Uint8Array(rect.width * rect.height * 4).fill(255) };
  };
  const model = new FakeModel({ planner, verifier: [] });
  vi.spyOn(Connections.prototype, 'claim').mockResolvedValue({
    device: { ...device, screen: { ...screen, capture } },
    release: async () => {},
  });
  vi.spyOn(ModelChoice.prototype, 'forOrder').mockImplementation(async ({ routine }) => ({
    model: routine ? undefined : model,
    keys: [],
  }));
  return model;
}

/** The whole assistant on a copy of a sample, an hour after that was made, so that no run is too old to be kept. */
async function open(sample: string) {
  const folder = await realpath(await scratchFolder());
  await cp(path.join(SAMPLES, sample), folder, { recursive: true });
  let date = MADE_AT + 3_600_000;
  vi.spyOn(clock, 'date').mockImplementation(() => date++);
  const assistant = createAssistant({ OSCAR_HOME: path.join(folder, 'data'), HOME: '/home/user' });
  onTestFinished(async () => {
    await assistant.close();
    vi.restoreAllMocks();
  });
  const run = async (desktop: FakeDesktop, order: Omit<RunOrder, 'approver'>, planner: Line[] = []) => {
    const model = standIn(desktop, planner);
    const { ended } = await assistant.start({ ...order, approver: 'yes' }, () => {});
    return { ...(await ended), model };
  };
  const report = async (runId: string) => {
    const events = await assistant.runs.read(runId);
    const frames = new Map<string, Uint8Array>();
    for (const id of framesOfReport(events)) frames.set(id, (await assistant.runs.frame(runId, id))!);
    return renderReport(events, frames);
  };
  const { id } = (await assistant.runs.list())[0]!;
  return { folder, assistant, id, run, report };
}

test.each(['finished', 'cut-off', 'job'])('every event of the run in %s is read', async (sample) => {
  const { assistant, folder, id } = await open(sample);
  const text = await readFile(path.join(folder, 'data/runs', id, 'events.jsonl'), 'utf8');
  const [, ...written] = text.trimEnd().split('\n');
  expect(await assistant.runs.read(id)).toMatchObject(written.map((line) => JSON.parse(line)));
});

describe('a finished run', () => {
  test('is listed and reported', async () => {
    const { assistant, id, report } = await open('finished');
    expect(await assistant.runs.list()).toMatchObject([
      { outcome: 'verified', instruction: 'Add the customer "Ann" from "Oslo" to the register.', calls: 2 },
    ]);
    const page = await report(id);
    for (const part of ['Add Ann', 'The register lists Ann.', 'data:image/jpeg']) expect(page).toContain(part);
  });

  test('is saved as a routine, which replays with other values', async () => {
    const { assistant, id, run } = await open('finished');
    const { routine } = await assistant.routines.save(id, { name: 'Add' });
    expect(routine.params).toEqual({ name: 'Name', city: 'City' });
    const { desktop, records } = register([]);
    const replay = { name: 'Add', params: { name: 'Bob', city: 'Rome' } };
    expect(await run(desktop, { instruction: '', routine: replay })).toMatchObject({ outcome: 'verified' });
    expect(records).toEqual(['Bob in Rome']);
  });
});

describe('a run that was cut off in a loop', () => {
  test('is listed as one to resume, and reported', async () => {
    const { assistant, id, report } = await open('cut-off');
    expect(await assistant.runs.list()).toMatchObject([{ id, resumable: true }]);
    expect(await report(id)).toContain('Add the others');
  });

  test.each([true, false])('enters every record once (the last input had arrived: %s)', async (hadArrived) => {
    const { assistant, id, run } = await open('cut-off');
    const { desktop, records } = afterCrash(hadArrived);
    const ended = await run(desktop, await assistant.sequel(id), [act({ id: 2 })]);
    expect(records).toEqual(ALL);
    expect(ended).toMatchObject({ outcome: 'verified', done: ['Add Ann', 'Add the others'] });
    expect(ended.model.by('verifier')[0]?.text).toMatch(/Ann[^]*Bob[^]*Cy[^]*Di/);
    await expect(assistant.sequel(id)).rejects.toMatchObject(failure('not-resumable'));
  });

  test('does not enter the doubtful record again where the screen cannot tell', async () => {
    const { assistant, id, run } = await open('cut-off');
    const { desktop, records } = register([]);
    const ended = await run(desktop, await assistant.sequel(id), [act({ id: 2 })]);
    expect(records).toEqual([]);
    expect(ended.outcome).not.toBe('verified');
  });

  test('enters every record once when the resumed run gives up and is resumed in its turn', async () => {
    const { assistant, id, run } = await open('cut-off');
    const { desktop, records } = afterCrash(true);
    const first = await run(desktop, await assistant.sequel(id));
    expect(records).toEqual(ALL.slice(0, 3));
    const second = await run(desktop, await assistant.sequel(first.runId), [act({ id: 2 })]);
    expect(records).toEqual(ALL);
    expect(second.outcome).toBe('verified');
  });

  test('is not saved as a routine, since what its last script did is not known', async () => {
    const { assistant, id, run } = await open('cut-off');
    const { runId } = await run(afterCrash(true).desktop, await assistant.sequel(id), [act({ id: 2 })]);
    await expect(assistant.routines.save(runId)).rejects.toMatchObject(failure('unsavable', 'cut off in the middle'));
  });
});

describe('a job that was cut off in a row', () => {
  /** The journal gets the name and the paths that it would have had here, and the files their order in time. */
  async function openJob() {
    const opened = await open('job');
    const { folder } = opened;
    const file = path.join(folder, 'customers.csv');
    const jobs = path.join(folder, 'data/jobs');
    const hash = createHash('sha256').update(JSON.stringify(['add-a-customer.js', file]));
    const journal = path.join(jobs, `${hash.digest('hex').slice(0, 16)}.jsonl`);
    await rename(path.join(jobs, (await readdir(jobs))[0]!), journal);
    const moved = (name: string) => JSON.stringify(path.join(folder, name));
    const text = await readFile(journal, 'utf8');
    await writeFile(
      journal,
      text.replace(new RegExp(`"${MADE_IN}/(.*?)"`, 'g'), (_, name: string) => moved(name)),
    );
    for (const [order, one] of [path.join(folder, 'data/routines/add-a-customer.js'), file, journal].entries())
      await utimes(one, MADE_AT / 1000 + order, MADE_AT / 1000 + order);
    return {
      ...opened,
      goOn: (desktop: FakeDesktop, each?: Partial<Replay['each']>) =>
        opened.run(desktop, { instruction: '', routine: { name: 'Add a customer', each: { file, ...each } } }),
      results: async () => {
        const rows: string[][] = parse(await readFile(path.join(folder, 'customers.results.csv')), { bom: true });
        return rows.slice(1).map((row) => row.slice(0, 3).join(' '));
      },
    };
  }

  test('has its routine, which is no draft, and its run', async () => {
    const { assistant, id, report } = await openJob();
    expect(await assistant.routines.read('Add a customer')).toMatchObject({ draft: false });
    expect(await report(id)).toContain('Add a customer');
  });

  test.each([true, false])('goes on after the doubtful row (its input had arrived: %s)', async (hadArrived) => {
    const { folder, goOn, results } = await openJob();
    const { desktop, records } = afterCrash(hadArrived);
    const expected = ALL.filter((record) => hadArrived || record !== 'Cy in Lima');
    const ended = await goOn(desktop);
    expect(records).toEqual(expected);
    expect(ended.outcome).not.toBe('verified');
    expect(await results()).toEqual(['1 passed Ann', '2 passed Bob', '3 unknown Cy', '4 passed Di']);
    expect((await readdir(folder)).sort()).toEqual(['customers.csv', 'customers.results.csv', 'data']);

    await goOn(desktop);
    expect(records).toEqual(expected);
  });

  test('enters the doubtful row when it is asked for, and no row twice', async () => {
    const { goOn, results } = await openJob();
    const { desktop, records } = afterCrash(false);
    expect(await goOn(desktop, { redo: [3] })).toMatchObject({ outcome: 'verified' });
    expect(records).toEqual(ALL);
    expect(await results()).toEqual(['1 passed Ann', '2 passed Bob', '3 passed Cy', '4 passed Di']);
  });
});
