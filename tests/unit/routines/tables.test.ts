import path from 'node:path';
import { expect, test } from 'vitest';
import { inThread } from '../../support/documents';
import { label } from '../../support/fake-device';
import { plan } from '../../support/fake-model';
import { library, shop } from './shop';

const BODY = "{ type(row.Company, { into: 'Name' }); type(row.Town, { into: 'City' }); click('Save'); }";
const EACH = (rows: string) => `each(${rows}, (row) => ${BODY}, { check: (row) => exists('Saved ' + row.Company) });`;

/** The shop, which also says how many records it has. */
function counting() {
  const form = shop();
  const count = label('0 customers');
  const save = form.store.press!.bind(form.store);
  form.store.press = () => (save(), (count.name = `${form.records.length} customers`));
  form.widgets.push(count);
  return form;
}

test.each<[string, 'named' | 'attached', (file: string) => string, string | undefined]>([
  ['with only the checks of its items', 'attached', (file) => EACH(`files.rows('${file}')`), undefined],
  ['by its name', 'named', () => EACH("files.rows('~/march orders.csv')"), "exists('Saved Cedar')"],
  [
    'in a constant',
    'attached',
    (file) => `const file = '${file}'; ${EACH('files.rows(file)')}`,
    "exists('3 customers')",
  ],
  [
    'with a check that counts',
    'attached',
    (file) => EACH(`files.rows('${file}')`),
    "parseInt(findAll({ role: 'text' }).at(-1).name) === 3",
  ],
  [
    'with a guard on their number',
    'attached',
    (file) => `const rows = files.rows('${file}'); if (rows.length !== 3) throw new Error('Too few'); ${EACH('rows')}`,
    undefined,
  ],
  [
    'written out by the planner',
    'attached',
    () =>
      EACH(
        "[{ Company: 'Alder', Town: 'Leeds' }, { Company: 'Birch', Town: 'York' }, { Company: 'Cedar', Town: 'Hull' }]",
      ),
    "exists('Saved Cedar')",
  ],
])('a run that entered the rows of a file replays on another with no model: %s', async (_name, how, code, check) => {
  const { write, folder } = await library();
  const { learn, replay } = await library(undefined, folder);
  const march = await write('march orders.csv', 'Company,Town\nAlder,Leeds\nBirch,York\nCedar,Hull\n');
  const scenario = { home: folder, documents: inThread };
  const routine = await learn(counting().desktop, {
    ...scenario,
    instruction: `Enter the rows of ${how === 'named' ? '"march orders.csv"' : 'this file'} into the shop`,
    attachments: how === 'attached' ? [march] : [],
    planner: [plan({ code: code(march), check })],
  });
  expect(routine.params).toEqual({ file: 'File' });
  expect(routine.source).not.toMatch(/Alder|Cedar|march/);

  const april = await write('april.csv', 'Company,Town\nDamson,Bath\nElm,Derby\n');
  for (const file of how === 'named' ? [april, path.basename(april)] : [april]) {
    const { desktop, records } = counting();
    const ran = await replay(desktop, { name: routine.name, params: { file } }, scenario);
    expect([ran.outcome, records]).toEqual(['verified', ['Damson/Bath', 'Elm/Derby']]);
  }
});
