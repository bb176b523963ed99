import { expect, test } from 'vitest';
import { act, plan } from '../../support/fake-model';
import { ADD, library, shop } from './shop';

const THANKS = { says: 'Thank you. Saved' };
const order = { name: 'Add a customer', params: { company: 'Zed' } };
const accepting = (list: string) => ADD.replace(/\n\);/, `\n  { accepts: ${list} },\n);`);

test('a check for a part of a text replays as verified while the rest is what it was', async () => {
  const { learn, replay } = await library();
  const code = "type('Acme', { into: 'Name' }); click('Save');";
  const planner = [plan({ code, check: "exists('Saved Acme')" })];
  const routine = await learn(shop(THANKS).desktop, { instruction: 'Add Acme', planner }, 'Add');
  expect(routine.source).toContain('{ accepts: [`Thank you. Saved ${params.name}`] }');
  const outcomeWith = async (says: string) =>
    (await replay(shop({ says }).desktop, { name: 'Add', params: { name: 'Zed' } })).outcome;
  expect([await outcomeWith(THANKS.says), await outcomeWith('Not Saved')]).toEqual(['verified', 'unverified']);
});

test('a routine that was written by hand is told what to accept', async () => {
  const { add, replay } = await library();
  await add();
  expect((await replay(shop(THANKS).desktop, order)).summary).toContain("accepts: ['Thank you. Saved Zed']");
});

test('a repair keeps what the routine accepts', async () => {
  const { add, replay, routines } = await library();
  await add(accepting('[`Thank you. Saved ${params.company}`]'));
  const renamed = () => shop({ ...THANKS, save: 'Store' }).desktop;
  await replay(renamed(), order, { planner: [act({ id: 1, code: "click('Store')", risky: 'It stores.' })] });
  await routines.settleRepairs(order.name, 'accept');
  expect((await replay(renamed(), { ...order, params: { company: 'Yew' } })).outcome).toBe('verified');
});

test.each([
  ["'Saved'", 'takes a list of texts'],
  ['[read(1)]', 'An entry of accepts is text in quotes'],
  ['[`${params.town}`]', 'no parameter "town"'],
])('accepts: %s is refused before any input', async (list, message) => {
  const { add, replay } = await library();
  await add(accepting(list));
  await expect(replay(shop().desktop, order)).rejects.toThrow(message);
});
