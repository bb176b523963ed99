import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkpointSchema } from '../../../src-main/run/checkpoint';
import { Journal } from '../../../src-main/run/journal';
import { TaskList } from '../../../src-main/run/task-list';
import { button, FakeDesktop, field, label, type Widget } from '../../support/fake-device';
import { act, patch, plan, verdict } from '../../support/fake-model';
import { runOn, type Scenario } from '../../support/fake-run';

/** Each button notes its name and the field's text, and lists that. `jamsAt` is refused, once, with an error. */
async function working(scenario: Scenario, jamsAt?: string, done: string[] = []) {
  const name = field('Name');
  const message = label('Ready');
  const noting = (verb: string, shown = verb): Widget =>
    button(shown, () => {
      const record = `${verb} ${name.value}`;
      if (record === jamsAt) return void ((jamsAt = undefined), (message.name = 'Error'));
      done.push(record);
      message.name = `Last ${record}`;
      widgets.push(label(`Did ${record}`));
    });
  const widgets = [name, noting('Add'), noting('Add', 'Insert'), noting('Flag'), button('Clear'), message];
  widgets.push(...done.map((record) => label(`Did ${record}`)));
  return { ...(await runOn(new FakeDesktop({ title: 'Form', widgets }), scenario)), done };
}

const ROWS = "['a', 'b', 'c']";
const TYPE = "type(row, { into: 'Name', replace: true });";
const loop = (press: string, check?: string, rows = ROWS): string =>
  `each(${rows}, (row) => { ${TYPE} click('${press}'); }${check ? `, { check: (row) => ${check} }` : ''});`;
const did = (verb: string): string => `exists('Did ${verb} ' + row)`;
const ADDED = ['Add a', 'Add b', 'Add c'];
const BOTH = [...ADDED, 'Flag a', 'Flag b', 'Flag c'];
const inTurn = (first: string, second: string): Scenario => ({
  planner: [plan({ code: first, look_again: true }), act({ id: 1, code: second })],
});

describe('other work on the same records is done', () => {
  test.each<[string, (press: string) => string]>([
    ['without checks', (press) => loop(press)],
    ['with checks of its own', (press) => loop(press, did(press))],
    ['with the same check', (press) => loop(press, "read('Name') === row")],
    ['that differs in a variable', (press) => `const b = '${press}'; each(${ROWS}, (row) => { ${TYPE} click(b); })`],
    [
      'that differs in a function',
      (press) => `function go() { click('${press}'); } each(${ROWS}, (row) => { ${TYPE} go(); })`,
    ],
    ['that differs in an argument', (press) => `((b) => each(${ROWS}, (row) => { ${TYPE} click(b); }))('${press}')`],
  ])('after a look, %s', async (_title, code) => {
    expect((await working(inTurn(code('Add'), code('Flag')))).done).toEqual(BOTH);
  });

  test('by the next part of a patch', async () => {
    const planner = [plan({ code: 'null.x' }), patch({ code: loop('Add') }, { goal: 'Flag', code: loop('Flag') })];
    expect((await working({ planner })).done).toEqual(BOTH);
  });

  test.each([
    ['as it was', loop('Flag', did('Flag'))],
    ['rewritten', loop('Flag', did('Flag')).replace(TYPE, `click('Clear'); ${TYPE}`)],
    ['after the first', loop('Add', did('Add')) + loop('Flag', did('Flag'))],
  ])('when the second loop of a script broke, and is run again %s', async (_title, code) => {
    const first = plan({ code: loop('Add', did('Add')) + loop('Flag', did('Flag')) });
    const planner = [first, patch({ code: `type('x', { into: 'Name' }); ${code}` })];
    expect((await working({ planner }, 'Flag b')).done).toEqual(BOTH);
  });

  test('when the script broke between its loops', async () => {
    const planner = [plan({ code: `${loop('Add')} null.x; ${loop('Flag')}` }), patch({ code: loop('Flag') })];
    expect((await working({ planner })).done).toEqual(BOTH);
  });
});

describe('the same work is not done twice', () => {
  const breaking = loop('Add').replace(TYPE, `if (row === 'c') null.x; ${TYPE}`);

  test.each([
    ['another button', loop('Insert')],
    ['one step more', loop('Add').replace(TYPE, `click('Clear'); ${TYPE}`)],
    ['a check of the latest message', loop('Add', "exists('Last Add ' + row)")],
    ['another button and a check of the list', loop('Insert', did('Add'))],
  ])('by a loop that was rewritten after it broke, with %s', async (_title, code) => {
    const run = await working({ planner: [plan({ code: breaking }), patch({ code })] });
    expect(run).toMatchObject({ done: ADDED, outcome: 'verified' });
  });

  test('by the same loop over more records, after a look', async () => {
    const run = await working(inTurn(loop('Add', undefined, "['a']"), loop('Add')));
    expect(run.done).toEqual(ADDED);
  });

  test('by a repair whose new check sees only the latest message', async () => {
    const planner = [plan({ code: loop('Add') }), patch({ code: loop('Add', "exists('Last Add ' + row)") })];
    const run = await working({ planner, verifier: [verdict('failed')] });
    expect(run.done).toEqual(ADDED);
    expect(run.told[2]).toContain('An earlier loop has already worked on it');
  });

  test('but a repair whose check looks at the list enters what is missing there', async () => {
    const planner = [plan({ code: loop('Add') }), patch({ code: loop('Add', did('Add')) })];
    const run = await working({ planner, verifier: [verdict('failed')] }, 'Add b');
    expect(run.done).toEqual(['Add a', 'Add c', 'Add b']);
  });

  test('by a body that finds its record there, which passes', async () => {
    const script = loop('Add', did('Add')).replace(TYPE, `if (${did('Add')}) return; ${TYPE}`);
    const run = await working({ script }, undefined, ['Add a']);
    expect(run).toMatchObject({ done: ADDED, outcome: 'ran' });
    expect(run.all('item').filter(({ status }) => status === 'passed')).toHaveLength(3);
  });
});

describe('where it cannot tell, it says so', () => {
  test('of a loop that does all that the last one did, and more', async () => {
    const run = await working(inTurn(loop('Add'), loop('Add').replace('; }', "; click('Flag'); }")));
    expect(run.done).toEqual(ADDED);
    expect(run.told[2]).toContain('there is no check to tell whether this would repeat that');
  });

  test('of another loop on the records that a broken one had done', async () => {
    const broken = loop('Add', undefined, "['a', 'b', 'c', 'd']").replace(TYPE, `if (row === 'd') null.x; ${TYPE}`);
    const run = await working({ planner: [plan({ code: broken }), patch({ code: loop('Flag') })] });
    expect(run.done).toEqual(ADDED);
    expect(run.told[2]).toContain('may be other work');
  });

  test('of an unknown item, whose new check holds for any item', async () => {
    const planner = [plan({ code: loop('Add', did('Add')) }), patch({ code: loop('Add', "exists('Did Add')") })];
    const run = await working({ planner }, 'Add b');
    expect(run.all('item').at(-1)).toMatchObject({ key: 'b', status: 'unknown' });
    expect(run.told[2]).toContain('It holds for any item');
  });
});

describe('a stored journal', () => {
  const sample = (...file: string[]) =>
    readFile(path.join(import.meta.dirname, '../../fixtures/stored', ...file), 'utf8');

  test('of version 2 resumes, and tells its two loops apart', async () => {
    const from = await sample('v2', 'checkpoint.json');
    const planner = [act({ id: 1, code: loop('Flag', did('Flag')) })];
    const run = await working({ from, planner }, undefined, [...ADDED, 'Flag a']);
    expect(run).toMatchObject({ done: BOTH, outcome: 'verified' });
  });

  test.each([
    [{ check: undefined }, 'entered'],
    [{ alreadyHeld: true }, 'entered'],
    [{}, 'passed'],
  ])('of version 1 with a passed item that has %j calls it %s', async (change, status) => {
    const old = JSON.parse(await sample('v1', 'runs', '20261224-101053-548-5442', 'checkpoint.json'));
    Object.assign(old.tasks.journals.items[0], change);
    const tasks = new TaskList(new Journal(), () => {});
    tasks.restore(checkpointSchema.parse(old).tasks);
    expect(tasks.unitOf(2).items.open).toMatchObject([
      { label: 'Bob', status },
      { label: 'Cy', status: 'unknown' },
    ]);
  });
});
