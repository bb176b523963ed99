import { readFileSync, watch, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { parse } from 'csv-parse/sync';
import { expect } from 'vitest';
import type { RunEvent } from '../../src-shared/events';
import { type Desktop, root } from './desktop';
import { oscar, startOscar } from './oscar';

export const REGISTER = `routine({ version: 1, name: 'Register', params: { company: 'Company name', number: 'Number' } });

subtask(
  'Fill in and save the form',
  () => {
    type(params.company, { into: { role: 'textbox', name: 'Name' }, replace: true });
    // With its leading zeros.
    type(params.number, { into: { role: 'textbox', name: 'Number' }, replace: true });
    click({ role: 'button', name: 'Save' });
  },
  () => find({ name: \`Saved \${params.company}\` }),
);
`;

/** A GTK form, with its routine in the home folder as register.js. */
export async function openRegister(desktop: Desktop, button = 'Save') {
  const file = path.join(desktop.home, '.register.jsonl');
  writeFileSync(file, '');
  writeFileSync(path.join(desktop.home, 'register.js'), REGISTER);
  desktop.spawn('/usr/bin/python3', [path.join(root, 'tests/fixtures/routines/register.py'), file, button]);
  const waited = await oscar(
    desktop.env,
    ['exec', '-'],
    "waitFor({ role: 'textbox', name: 'Name' }, { timeout: 60000 })",
  );
  expect(waited).toMatchObject({ status: 0 });
  const records = (): string[][] =>
    readFileSync(file, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return { file, records };
}

/**
 * Runs a job that is killed as the form stores a row, killed again halfway through typing one, and then left to end.
 * Checks the form's records against the results file. `onRow` is for the last of the three processes.
 */
export async function killedTwice(desktop: Desktop, total: number, onRow?: (pid: number) => void) {
  const register = await openRegister(desktop);
  const rows = Array.from({ length: total }, (_, at) => [`Société ${at + 1}`, String(at + 1).padStart(5, '0')]);
  const lines = ['Customers of March;', ';', 'COMPANY NAME;number', ...rows.map((row) => row.join(';'))];
  writeFileSync(path.join(desktop.home, 'rows.csv'), lines.join('\r\n'), 'latin1');
  const start = (onEvent: (event: RunEvent, pid: number, kill: () => void) => void) => {
    const started = startOscar(desktop.env, ['replay', 'register.js', '--each', 'rows.csv', '--json']);
    const kill = () => void started.child.kill('SIGKILL');
    createInterface({ input: started.child.stdout }).on('line', (line) => {
      // The kill may tear the last line.
      if (line.endsWith('}') && !started.child.killed) onEvent(JSON.parse(line), started.child.pid!, kill);
    });
    return { kill, ended: started.ended };
  };
  const [firstKill, secondKill] = [Math.max(2, total / 10), Math.max(5, total / 5)];

  const first = start(() => {});
  const watcher = watch(register.file, () => register.records().length >= firstKill && first.kill());
  expect(await first.ended.finally(() => watcher.close())).toMatchObject({ status: null });

  let row = 0;
  const second = start((event, _pid, kill) => {
    if (event.type === 'job') row = event.job.row ?? 0;
    if (event.type === 'step.finished' && row >= secondKill) kill();
  });
  expect(await second.ended).toMatchObject({ status: null });

  const { status } = await start((event, pid) => event.type === 'job' && event.job.row && onRow?.(pid)).ended;
  const results: Record<string, string>[] = parse(await readFile(path.join(desktop.home, 'rows.results.csv')), {
    bom: true,
    columns: true,
  });
  const having = (result: string) =>
    results.filter(({ Result }) => Result === result).map(({ company, number }) => [company, number]);
  const [passed, unknown, records] = [having('passed'), having('unknown'), register.records()];
  const isUnknown = (record: string[]) => unknown.some(([company]) => company === record[0]);

  expect(results.map(({ company, number }) => [company, number])).toEqual(rows);
  expect(passed.length + unknown.length).toBe(total);
  expect(unknown.length).toBeLessThanOrEqual(2);
  expect(status).toBe(unknown.length > 0 ? 4 : 0);
  expect(records.filter((record) => !isUnknown(record))).toEqual(passed);
  expect(rows.filter((one) => records.some((record) => record.join() === one.join()))).toEqual(records);
  return { passed: passed.length, unknown: unknown.length, unknownButStored: records.filter(isUnknown).length };
}
