import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import type { RunEvent } from '../../../src-shared/events';
import type { Entry } from '../../../src-shared/ledger';
import { completed, Ledger, savedLedgerSchema } from '../../../src-main/run/ledger';
import { Album } from '../../../src-main/run/ledger/album';
import { Dossier } from '../../../src-main/planner/dossier';
import { historySchema } from '../../../src-main/run/saved-history';
import { Journal } from '../../../src-main/run/journal';
import { TaskList } from '../../../src-main/run/task-list';
import { Redactor } from '../../../src-main/screen/redactor';
import { resumptionFor, sequelOf } from '../../../src-main/assistant/resuming';
import { act, plan, tool } from '../../support/fake-model';
import { at, runOn } from '../../support/fake-run';
import { scratchStorage } from '../storage/scratch';
import { clicking, office } from './office';

const ROWS = 10_000;
const nameOf = (row: number) => `N${row.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)]!)}`;
const isRefused = (row: number) => row % 250 === 7;

function newLedger() {
  const record: RunEvent[] = [];
  const ledger = new Ledger(new Redactor([]), new Album({ saveFrame() {} }));
  ledger.onFullPage = (page) => record.push({ type: 'ledger', runId: '', at: 0, page });
  return { ledger, record };
}

function entriesOf(row: number): Entry[] {
  const key = nameOf(row);
  const input = { kind: 'input', subtaskId: 1, status: 'sent' } as const;
  const dialog = row === 6543 ? 'Merge with the existing customer?' : undefined;
  const said = row === 4321 ? 'Saved nothing' : `Saved ${key} as ${row}`;
  return [
    {
      ...input,
      deed: { verb: 'type', text: key, target: { role: 'textbox', name: 'Name' } },
      effect: {
        status: row === 2222 ? 'unknown' : 'passed',
        expected: `It holds "${key}".`,
        observed: 'It does.',
        method: 'tree',
      },
    },
    { ...input, deed: { verb: 'click', target: { role: 'button', name: 'OK' } }, dialog },
    { kind: 'message', window: 'Shop', text: said },
    { kind: 'item', subtaskId: 1, key, status: isRefused(row) ? 'unknown' : 'passed', observed: `exists("${key}")` },
    ...(row === 5000 ? [{ kind: 'hold', by: 'take-over' } as const] : []),
  ];
}

const long = newLedger();
const savedSizes = Array.from({ length: ROWS }, (_, row) => {
  for (const entry of entriesOf(row)) long.ledger.add(entry);
  return row % 20 === 0 ? JSON.stringify(long.ledger.saved).length : 0;
});
const dossierOf = (ledger: Ledger) =>
  new Dossier(ledger, new TaskList(new Journal(), () => {}), { facts: [], isCutShort: false });

test('of 10,000 rows the verifier gets a bounded ledger, with every exception and what is left out', () => {
  const text = dossierOf(long.ledger).sections(1).join('\n');
  expect(text.length).toBeLessThan(50_000);
  for (let row = 0; row < ROWS; row++) if (isRefused(row)) expect(text).toContain(`Item "${nameOf(row)}" had input`);
  for (const rare of [
    'Saved nothing',
    'Merge with the existing',
    'took over',
    `"${nameOf(2222)}" on textbox "Name" → unknown`,
  ])
    expect(text).toContain(rare);
  expect(text).toContain(`Passed in subtask 1 (9960): "${nameOf(0)}"`);
  expect(text).toContain(`type "${nameOf(ROWS - 1)}"`);
  expect(text).toMatch(/\n9\d{3} like \d+\. type "/);
  expect(text).not.toContain(nameOf(7777));
});

test('what is left out can be looked up, a piece at a time', () => {
  const dossier = dossierOf(long.ledger);
  expect(dossier.lookUp({ find: `"${nameOf(7777)}"` })).toMatch(/^2 line\(s\)\.\n\d+\. type .*\n\d+\. Item/);
  expect(dossier.lookUp({ from: 401 })).toMatch(
    new RegExp(`\\n401\\. type "${nameOf(100)}"[^]*goes on at offset 12000`),
  );
});

test('a checkpoint’s share of it does not grow, and with the record it is whole again', () => {
  expect(Math.max(...savedSizes)).toBeLessThan(17_000);
  const { ledger, record } = newLedger();
  ledger.restore(completed(savedLedgerSchema.parse(long.ledger.saved), long.record));
  expect(ledger.entries).toEqual(long.ledger.entries);
  expect(completed(ledger.saved, record).entries).toHaveLength(long.ledger.entries.length);
});

test('a page that was recorded after the last checkpoint is not taken twice, and a lost one is owned up to', () => {
  const [, second, third] = long.record.flatMap((event) => (event.type === 'ledger' ? event.page : []));
  const saved = { ...long.ledger.saved, from: third!.from, entries: third!.entries.slice(0, 2) };
  expect(completed(saved, long.record).entries).toEqual(long.ledger.entries.slice(0, third!.from + 2));

  const { ledger } = newLedger();
  ledger.restore(completed(saved, long.record.slice(1)));
  expect(dossierOf(ledger).sections(1)[0]).toContain(`The first ${second!.from} entries were lost`);
});

test('a resumed run gets the full pages and the pictures from the record on disk', async () => {
  const { runs } = await scratchStorage();
  const { runId, recorder } = runs.create();
  const desktop = office();
  const typing = "for (const one of 'xyz') type(one.repeat(9000), { into: 'Name', replace: true })";
  let pictures = 0;
  await runOn(desktop, {
    recorder,
    picture: () => Buffer.from(`picture ${++pictures}`),
    planner: [plan(clicking('A', { code: `${typing}; click('A')` }), clicking('B'))],
    onEvent: at('script.started', 2, (send) => send({ type: 'stop' })),
  });
  const resumption = await resumptionFor(runs, { ...(await sequelOf(runs, runId)), approver: 'yes' });
  expect([...resumption!.ledgerPictures!.values()].map(String)).toEqual([expect.stringMatching(/^picture/)]);

  const from = JSON.stringify(resumption!.checkpoint);
  const run = await runOn(desktop, { from, planner: [act({ id: 2 })], verifier: [tool('ledger', { find: 'xxx' })] });
  expect(run.model.by('verifier')[1]?.text).toContain(`1. type "${'x'.repeat(9000)}"`);
  expect(run.record.filter(({ type }) => type === 'ledger')).not.toEqual([]);
});

test('the log of a checkpoint without a ledger reaches the verifier, with its checks', async () => {
  const file = '../../fixtures/stored/v1/runs/20261224-101053-548-5442/checkpoint.json';
  const from = await readFile(new URL(file, import.meta.url), 'utf8');
  const { checkpoints } = await runOn(office(), { from });
  const { ledger } = newLedger();
  ledger.restore(historySchema.parse(JSON.parse(checkpoints.at(-1)!).history).ledger);
  expect(dossierOf(ledger).sections(1)[0]).toMatch(/1\. type "Ann"[^]*cut off here[^]*exists\("Has Ann"\) gave true/);
});

test('the stored sample of a ledger opens whole', async () => {
  const sample: unknown = JSON.parse(
    await readFile(new URL('../../fixtures/stored/v2/ledger.json', import.meta.url), 'utf8'),
  );
  expect(savedLedgerSchema.parse(sample)).toEqual(sample);
});
