import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import type { Replay } from '../../../src-shared/routines';
import type { Scenario } from '../../support/fake-run';
import { library, shop } from './shop';

/** A name that begins with "?" fails before any input. One with "!" is stored, and then fails at once. */
export const ROWS = `routine({ version: 1, name: 'Add', params: { company: 'Company name', city: 'Town' } });
subtask(
  'Add it',
  () => {
    if (params.company.startsWith('?')) throw new Error('No such company.');
    type(params.company, { into: 'Name', replace: true });
    if (params.city !== '-') type(params.city, { into: 'City', replace: true });
    click({ role: 'button', name: 'Save' });
    if (params.company.startsWith('!')) find('Saved', { timeout: 0 });
  },
  () => exists('Saved ' + params.company),
);`;

export async function job(content: string | Uint8Array, changes?: Parameters<typeof shop>[0], source = ROWS) {
  const kept = await library();
  const routine = await kept.add(source);
  const file = await kept.write('rows.csv', content);
  const form = shop(changes);
  const table = async (name = 'rows.results.csv'): Promise<string[][]> =>
    parse(await readFile(path.join(kept.folder, name)), { bom: true });
  return {
    ...kept,
    ...form,
    file,
    routine,
    table,
    statuses: async () => (await table()).slice(1).map((row) => row[1]),
    run: (scenario?: Scenario, each?: Partial<Replay['each']>, params?: Replay['params']) =>
      kept.replay(form.desktop, { name: 'Add', params, each: { file, ...each } }, scenario),
  };
}

export const csv = (...names: string[]) => ['company,city', ...names.map((name) => `${name},-`)].join('\n');
