import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { parseRoutine } from '../../../src-main/routines/format';
import { button, FakeDesktop, label } from '../../support/fake-device';
import { act, plan } from '../../support/fake-model';
import { ADD, library, shop } from './shop';

const add = { name: 'Add a customer', params: { company: 'Acme' } };
const withPlaces = (places: string) => ADD.replace('params: {', `places: ${places}, params: {`);

function besideMail(options?: Parameters<typeof shop>[0]) {
  const made = shop(options);
  const mail = { title: 'Pay rise', app: 'Mail', widgets: [label('Salary 4711'), button('Archive')] };
  return { ...made, desktop: new FakeDesktop(mail, { title: 'Shop', widgets: made.widgets }) };
}

test('a routine keeps the places of its run, with those that the person allowed on the way', async () => {
  const { learn, replay } = await library();
  const code = "type('Acme', { into: 'Name' }); click('Save'); log(find({ name: 'Salary', window: 'Mail' }).role)";
  const { name, source } = await learn(besideMail().desktop, {
    permit: { change: ['Shop'] },
    planner: [plan({ code })],
  });
  expect(source).toContain("places: { read: ['Mail'], change: ['Shop'] }");
  const again = besideMail();
  const run = await replay(again.desktop, { name }, { approver: 'nobody' });
  expect([run.outcome, again.records]).toEqual(['ran', ['Acme']]);
});

test('a replay asks before it changes what its routine may only read', async () => {
  const kept = await library();
  await kept.add(withPlaces("{ read: ['Shop'] }"));
  const { desktop } = shop();
  const run = await kept.replay(desktop, add, { approver: 'nobody' });
  expect([run.outcome, run.received]).toEqual(['declined', []]);
});

test('a routine without places has no permit', async () => {
  const kept = await library();
  await kept.add();
  const run = await kept.replay(besideMail().desktop, add, { approver: 'nobody' });
  expect([run.outcome, run.all('permit')]).toEqual(['verified', []]);
});

test.each([
  ['with places', withPlaces("{ change: ['Shop'] }")],
  ['without', ADD],
  ['whose error lists the open windows', ADD.replace("name: 'Save'", "name: 'Save', window: 'Gone'")],
])('a model that repairs a routine %s sees and changes only where its work is', async (_name, source) => {
  const kept = await library();
  await kept.add(source);
  const planner = [act({ id: 1, code: "click({ name: 'Archive', window: 'Mail' })" })];
  const run = await kept.replay(besideMail({ save: 'Store' }).desktop, add, {
    approver: 'nobody',
    mode: 'auto',
    planner,
  });
  expect(run.outcome).toBe('declined');
  expect(run.received).not.toContain('click Archive');
  expect(run.told.join()).toContain('Store');
  expect(run.told.join()).not.toMatch(/4711|Pay rise/);
});

test('places that are no list of texts are refused with their line', async () => {
  const kept = await library();
  await kept.add(withPlaces("{ read: 'Shop' }"));
  await expect(kept.replay(shop().desktop, add)).rejects.toThrow('Line 1: This takes a list of texts in quotes.');
});

test('the stored sample of a routine with places opens', async () => {
  const source = await readFile(new URL('../../fixtures/stored/v2/routine-with-places.js', import.meta.url), 'utf8');
  expect(parseRoutine(source, 'the sample').places).toEqual({
    read: ['~/Receipts', 'clipboard'],
    change: ['Shop', 'https://books.example.com'],
  });
});
