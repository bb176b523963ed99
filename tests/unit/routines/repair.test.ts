import { readFile, writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { causeOf } from '../../../src-shared/events';
import { act, giveUp, patch, plan, tool, verdict } from '../../support/fake-model';
import { at } from '../../support/fake-run';
import { library, markIn, shop } from './shop';

/** Its find() fails at once, where the click would wait for ten seconds. */
const MINE = `// Written by hand.
routine({ version: 1, name: 'Add', params: { company: 'Company' } });

subtask('Enter the city', () => type('Cork', { into: 'City' }), () => read('City') === 'Cork');

subtask(
  'Save the form',
  () => {
    // Accounts want capitals.
    type(params.company.toUpperCase(), { into: "Name", replace: true });
    // The green one.
    click(find('Save', { timeout: 0 })); // Once.
    log('saved');
  },
  () => exists('Saved ' + params.company),
);

subtask('Tidy up', () => click('Options'), () => exists('Cancel'));
`;
const acme = { name: 'Add', params: { company: 'Acme' } };
const renamed = () => shop({ save: 'Store' });
const store = act({ id: 2, code: "click('Store');" });

async function mine() {
  const kept = await library();
  return { ...kept, file: await kept.add(MINE) };
}

test.each([
  ['unasked', 'There was nobody to approve a repair.', true],
  ['no-key', 'set an API key', undefined],
] as const)('a repair that is held back as %s is named in the ending', async (why, words, unasked) => {
  const ending = await (await mine()).replay(renamed().desktop, acme, {}, why);
  expect([ending.summary, ending.unasked]).toEqual([expect.stringContaining(words), unasked]);
});

test('with no model it stops, and names the subtask and the cause', async () => {
  const { replay } = await mine();
  expect(await replay(renamed().desktop, acme)).toMatchObject({
    outcome: 'partly-done',
    cause: { outcome: 'script-failed' },
    summary: expect.stringMatching(/^Subtask 2 of 3, “Save the form”, failed. Line 12: .*"Save"/),
    done: ['Enter the city'],
    uncertain: ['Save the form'],
    remaining: ['Tidy up'],
  });
});

test('a model that declines the repair ends the run with its reason, and what was done is told', async () => {
  const { replay } = await mine();
  const planner = [{ ending: 'refused' as const, refusal: { category: null, explanation: 'Not this.' } }, store];
  expect(await replay(renamed().desktop, acme, { planner })).toMatchObject({
    outcome: 'partly-done',
    summary: expect.stringMatching(/declined.*Not this/),
    done: ['Enter the city'],
    uncertain: ['Save the form'],
  });
});

test('only the failing subtask is repaired, through the gate, and the update keeps all that the user wrote', async () => {
  const { replay, routines, file } = await mine();
  const { desktop, records } = renamed();
  const run = await replay(desktop, acme, {
    answers: [],
    planner: [({ text }) => act({ id: 2, code: `click(${markIn(text, 'button "Store"')})` })],
  });
  expect(run).toMatchObject({ outcome: 'verified', kinds: ['replan'] });
  expect(run.model.asked).toHaveLength(1);
  expect(run.all('script.started').map(({ subtaskId }) => subtaskId)).toEqual([1, 2, 2, 3]);
  expect(records).toEqual(['ACME/Cork']);
  expect(await readFile(file, 'utf8')).toBe(MINE);
  expect(await routines.read('Add')).toMatchObject({ draft: true, repairs: [run.all('repair')[0]!.repair] });

  const edited = MINE.replace("'Tidy up'", "'Clear away'");
  await writeFile(file, edited);
  expect(await routines.settleRepairs('Add', 'accept')).toMatchObject({
    repairs: [],
    source: edited.replace("find('Save', { timeout: 0 })", "{ role: 'button', name: 'Store' }"),
  });
  const other = renamed();
  const again = await replay(other.desktop, { name: 'Add', params: { company: 'Zed' } }, { planner: [] });
  expect(again.model.asked).toEqual([]);
  expect(other.records).toEqual(['ZED/Cork']);
});

test('a planner that starts the subtask over, with the values spelled out, leaves each step once', async () => {
  const { replay, routines, add } = await library();
  const source = MINE.replace('.toUpperCase()', '');
  await add(source);
  const code = "type('Acme', { into: 'Name', replace: true }); click('Store'); log('saved')";
  const run = await replay(renamed().desktop, acme, { planner: [patch({ code, check: "exists('Saved Acme')" })] });
  expect(run.model.asked).toHaveLength(1);
  expect((await routines.settleRepairs('Add', 'accept')).source).toBe(
    source.replace("find('Save', { timeout: 0 })", "'Store'"),
  );
});

test('a new check is judged by the verifier, and then replaces the old', async () => {
  const { replay, routines } = await mine();
  const planner = [act({ id: 2, code: "click('Store')", check: "exists('Kept Acme')" })];
  const changed = () => shop({ save: 'Store', says: 'Kept' }).desktop;

  const denied = await replay(changed(), acme, { planner, verifier: [verdict('failed')] });
  expect(causeOf(denied)).toBe('infeasible');
  expect((await routines.read('Add')).repairs).toEqual([]);

  const run = await replay(changed(), acme, { planner });
  expect(run.model.asked.map(({ role }) => role)).toEqual(['planner', 'verifier']);
  expect((await routines.settleRepairs('Add', 'accept')).source).toContain(
    '  () => exists(`Kept ${params.company}`),\n',
  );
  expect((await replay(changed(), { name: 'Add', params: { company: 'Zed' } })).outcome).toBe('verified');
});

test('the planner can touch no other subtask, nor drop the failing one', async () => {
  const { replay } = await mine();
  for (const overreach of [
    act({ id: 3, code: "click('Options')" }),
    tool('patch', { reason: 'No need.', subtasks: [] }),
    tool('patch', { reason: 'No need.', subtasks: [{ goal: 'G', done_when: 'D', code: '' }], drop: [3] }),
    plan({ code: "click('Options')" }),
  ]) {
    const run = await replay(renamed().desktop, acme, { planner: [overreach, store] });
    expect(run.told[1]).toContain('Only the current subtask of a routine');
    expect(run.received.slice(-2)).toEqual(['click Store', 'click Options']);
  }
});

test('a repair that is declined, given up or rejected changes nothing', async () => {
  const { replay, routines } = await mine();
  const { desktop, records } = renamed();
  expect((await replay(desktop, acme, { planner: [store], answers: [{ kind: 'decline' }] })).outcome).toBe('declined');
  expect(records).toEqual([]);
  expect(causeOf(await replay(renamed().desktop, acme, { planner: [giveUp] }))).toBe('infeasible');
  await expect(routines.settleRepairs('Add', 'accept')).rejects.toThrow('No repair');
  await replay(renamed().desktop, acme, { planner: [store] });
  expect(await routines.settleRepairs('Add', 'reject')).toMatchObject({ source: MINE, repairs: [] });
});

test('words of the user reach the planner, and the routine then goes on by itself', async () => {
  const { replay } = await mine();
  const run = await replay(renamed().desktop, acme, {
    planner: [act({ id: 2, code: "click('Options')" }), store],
    answers: [{ kind: 'decline', message: 'It is called Store now.' }],
  });
  expect(run.told[1]).toContain('It is called Store now.');
  expect(run.told).toHaveLength(2);
  expect(run.received.slice(-2)).toEqual(['click Store', 'click Options']);
});

test('what the user did by hand is not offered as a repair', async () => {
  const { replay } = await mine();
  const { desktop, store: button } = renamed();
  const run = await replay(desktop, acme, {
    planner: [act({ id: 2, code: "click('Dead')" })],
    onEvent: at('model.started', 1, (send) => {
      send({ type: 'take-over' });
      button.press?.();
      send({ type: 'resume' });
    }),
  });
  expect(run.outcome).toBe('verified');
  expect(run.all('repair')).toEqual([]);
});

test('an offer does not overwrite a subtask that was edited since', async () => {
  const { replay, routines, file } = await mine();
  await replay(renamed().desktop, acme, { planner: [store] });
  await writeFile(file, MINE.replace('The green one', 'The red one'));
  await expect(routines.settleRepairs('Add', 'accept')).rejects.toThrow('has been edited since');
});

test('a loop is offered only if the planner wrote all of it again', async () => {
  const loop = (names: string, save: string) =>
    `for (const name of ${names}) { type(name, { into: 'Name', replace: true }); click(${save}); }`;
  const { replay, routines, add } = await library();
  await add(`routine({ version: 1, name: 'Loop' });
subtask('Add', () => { ${loop("['A', 'B']", "find('Save', { timeout: 0 })")} }, () => exists('Saved B'));`);
  const mend = (code: string) => replay(renamed().desktop, { name: 'Loop' }, { planner: [act({ id: 1, code })] });

  expect((await mend(`click('Store'); ${loop("['B']", "'Store'")}`)).all('repair')).toEqual([]);
  await mend(loop("['A', 'B']", "'Store'"));
  await routines.settleRepairs('Loop', 'accept');
  const { desktop, records } = renamed();
  await replay(desktop, { name: 'Loop' });
  expect(records).toEqual(['A', 'B']);
});

test('a repair that would do for these values only is not offered', async () => {
  const { replay, routines } = await mine();
  const code = "type('ACME Ltd', { into: 'Name', replace: true }); click('Store');";
  const run = await replay(renamed().desktop, acme, { planner: [act({ id: 2, code })] });
  expect(run.outcome).toBe('verified');
  expect(run.all('notice').at(-1)?.text).toContain('no longer uses the parameter company');
  expect((await routines.read('Add')).repairs).toEqual([]);
});
