import { expect, test } from 'vitest';
import { parseRoutine } from '../../../src-main/routines/format';
import { Job } from '../../../src-main/routines/jobs/job';
import { rowsOf } from '../../../src-main/routines/jobs/rows';
import type { StoredJob, RowMark } from '../../../src-main/ports/storage';
import { useSimulatedTime } from '../../support/fake-clock';
import { patch, plan } from '../../support/fake-model';
import { at, runOn, type Scenario } from '../../support/fake-run';
import { Chance } from './chance';
import { FAULTS, type Manner, MANNERS, Register } from './register';

useSimulatedTime();

/** `SEEDS` says how many jobs to run, and `FIRST_SEED` where to begin. */
const [FIRST, COUNT] = [Number(process.env.FIRST_SEED ?? 1), Number(process.env.SEEDS ?? 30)];
const BATCH = 100;
const RUNS = 3;
const COMPANIES = ['Alder', 'Birch', 'Cedar & Sons', 'Damson', '柳树', 'Elm 1', 'Elm 12'];

interface Row {
  company: string;
  city: string;
}

interface Story {
  chance: Chance;
  manner: Manner;
  register: Register;
  rows: Row[];
  isFaultless: boolean;
  /** What the latest run reported of each row, by its record. */
  statuses: Map<string, string>;
  /** Runs the work once, and holds what it reports against what was stored. */
  run(scenario: Scenario, told: (run: Run) => void): Promise<Run>;
}
type Run = Awaited<ReturnType<typeof runOn>>;

const recordOf = ({ company, city }: Row): string => `${company}/${city}`;

/** Code for the row in the variable of that name. */
function codeFor(row: string, { chance, manner }: Story) {
  const says = manner === 'named' ? `'Saved ' + ${row}.company` : "'Saved'";
  const listed = `exists(\`Has \${${row}.company} in \${${row}.city}\`)`;
  const message = chance.of([
    `exists(${says})`,
    `find({ role: 'text', name: ${says} })`,
    `findAll({ role: 'text' }).some(({ name }) => name.toLowerCase().includes((${says}).toLowerCase()))`,
  ]);
  return {
    fill: `type(${row}.company, { into: 'Company', replace: true }); type(${row}.city, { into: 'City', replace: true });`,
    save: `click({ role: 'button', name: 'Save' }); ${chance.of(['', '', 'wait(2000);'])}`,
    check: manner === 'listed' ? listed : message,
    listed,
  };
}

function journalInMemory(onReport: StoredJob['report']): StoredJob {
  const marks = new Map<string, RowMark>();
  const journal: StoredJob = {
    marks,
    results: 'rows.results.csv',
    begin: async (basis, others) => {
      Object.assign(journal, { basis, ending: undefined });
      const kept = [...(others ?? marks)];
      marks.clear();
      for (const [key, mark] of kept) marks.set(key, mark);
    },
    mark: async (key, mark) => void marks.set(key, mark),
    report: onReport,
    close: async (ending) => void Object.assign(journal, { ending }),
  };
  return journal;
}

/** A routine over the rows, which is started again for as long as rows are left. */
async function replayed(story: Story): Promise<void> {
  const { chance, rows, statuses } = story;
  const { fill, save, check } = codeFor('params', story);
  const opening = chance.of(['', "focus('Contacts');"]);
  const subtasks = chance.of([
    [`() => { ${opening} ${fill} ${save} }, () => ${check}`],
    [`() => { ${opening} ${fill} }, () => read('City') === params.city`, `() => { ${save} }, () => ${check}`],
    [`() => { ${opening} ${fill} ${save} }`, `() => {}, () => ${check}`],
  ]);
  const source = `routine({ version: 1, name: 'Add', params: { company: 'Company', city: 'City' } });
${subtasks.map((functions, index) => `subtask('Part ${index}', ${functions});`).join('\n')}`;
  const routine = parseRoutine(source, 'add.js');
  const each = { file: 'rows.csv', keepGoing: chance.oneIn(2) };
  const present = { work: 'work', purpose: 'purpose', saving: 'saving', modified: { routine: 0, rows: 0 } };
  const journal = journalInMemory(async ([, ...lines]) => {
    for (const [, status = '', company, city] of lines) statuses.set(`${company}/${city}`, status);
  });
  const table = rowsOf(
    rows.map((row) => ({ ...row })),
    routine.params,
    {},
    each.file,
  );
  for (let runs = 0; runs < RUNS; runs++) {
    const job = await Job.resume(table, journal, present, each);
    const { outcome } = await story.run({ replay: { routine, params: {}, job, noRepair: 'unwanted' } }, () => {});
    if (outcome === 'verified') expect([...statuses.values()]).toEqual(rows.map(() => 'passed'));
    if (runs > 0 && ![...statuses.values()].some((status) => status === 'pending' || status === 'failed')) return;
  }
}

/** A planned loop. After each failure the planner tries it again, as it was or with a look at the list. */
async function planned(story: Story): Promise<void> {
  const { chance, rows, statuses } = story;
  const { fill, save, check, listed } = codeFor('row', story);
  const loop = (body: string, test: string): string =>
    `each(${JSON.stringify(rows)}, (row) => { ${body} }, { key: (row) => row.company + '/' + row.city, check: (row) => ${test} });`;
  const tries = () =>
    Array.from({ length: RUNS }, (_, nth) =>
      patch({
        code: `log(${nth}); focus('Contacts'); click('List'); ${loop(`${fill} ${save} wait(2000); click('List');`, listed)}`,
      }),
    );
  const told = (run: Run): void => {
    for (const { key, status } of run.all('item')) statuses.set(key, status);
  };
  const first = plan({ code: chance.of(['', "focus('Contacts');"]) + loop(fill + save, check) });
  const run = await story.run({ planner: [first, ...tries()] }, told);
  if (run.outcome !== 'verified') await story.run({ from: run.checkpoints.at(-1), planner: tries() }, told);
}

async function play(seed: number): Promise<void> {
  const chance = new Chance(`job ${seed}`);
  const faults = new Set(chance.oneIn(6) ? [] : FAULTS.filter(() => chance.oneIn(2)));
  const manner = chance.of(MANNERS);
  const register = new Register(manner, faults, new Chance(`faults ${seed}`));
  const first = chance.below(COMPANIES.length);
  const rows = Array.from({ length: 2 + chance.below(3) }, (_, index): Row => ({
    company: COMPANIES[(first + index) % COMPANIES.length]!,
    city: chance.of(['Cork', 'Gent']),
  }));
  const statuses = new Map<string, string>();
  const summaries: string[] = [];
  const story: Story = {
    chance,
    manner,
    register,
    rows,
    statuses,
    isFaultless: faults.size === 0,
    async run(scenario, told) {
      await register.prepare();
      const stops = faults.size > 0 && chance.oneIn(12);
      const onEvent = stops ? at('step.finished', 1 + chance.below(9), (send) => send({ type: 'stop' })) : undefined;
      const run = await runOn(register, { ...scenario, onEvent });
      await register.rest();
      told(run);
      summaries.push(`${run.outcome}: ${run.summary}`);
      const { stored, happened } = register;
      judge(story, JSON.stringify({ seed, manner, stored, statuses: [...statuses], happened, summaries }, null, 1));
      return run;
    },
  };
  await (chance.oneIn(3) ? planned(story) : replayed(story));
}

function judge({ register, rows, statuses, isFaultless }: Story, story: string): void {
  const { stored, storedElsewhere, typedElsewhere } = register;
  const having = (...wanted: string[]): string[] =>
    rows.map(recordOf).filter((record) => wanted.includes(statuses.get(record) ?? 'pending'));
  const faults = {
    passedButNotStored: having('passed').filter((record) => !stored.includes(record)),
    storedButCalledUntouched: having('pending', 'failed').filter((record) => stored.includes(record)),
    storedTwice: stored.filter((record, index) => stored.indexOf(record) !== index),
    storedAltered: stored.filter((record) => !rows.map(recordOf).includes(record)),
    sentElsewhere: [...storedElsewhere, typedElsewhere].filter(Boolean),
    notPassedWithoutFault: isFaultless ? having('pending', 'failed', 'unknown', 'entered') : [],
  };
  expect(
    Object.entries(faults).filter(([, records]) => records.length > 0),
    story,
  ).toEqual([]);
}

const batches = Array.from({ length: Math.ceil(COUNT / BATCH) }, (_, index) => FIRST + index * BATCH);

test.each(batches)(
  'whatever the application does, what passed is stored, once and nowhere else (from seed %i)',
  { timeout: 600_000 },
  async (from) => {
    for (let seed = from; seed < Math.min(from + BATCH, FIRST + COUNT); seed++) await play(seed);
  },
);
