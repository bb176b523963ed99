import { expect, test } from 'vitest';
import { button, label, type Widget } from '../../support/fake-device';
import { act, FakeModel, patch, plan, tool, verdict } from '../../support/fake-model';
import { library, markIn, shop } from './shop';

const NAME = "{ role: 'textbox', name: 'Name' }";
const saved = (name: string) => `exists('Saved ${name}')`;
/** Breaks at once, where a query would wait. */
const MISS = "find('Nothing', { timeout: 0 });";
const bodyOf = (source: string) => /\(\) => \{\n([^]*?)\n {2}\}/.exec(source)![1]!.replace(/^ {4}/gm, '').split('\n');

test('marks and points become queries, and values from the instruction become parameters', async () => {
  const { learn, replay } = await library();
  const routine = await learn(shop().desktop, {
    instruction: "Add O'Neil & Sons of Cork to the shop.",
    planner: [
      ({ text }) =>
        plan({
          goal: "Add O'Neil & Sons",
          code: `type("O'Neil & Sons", { into: ${markIn(text, 'textbox "Name"')} }); const city = ${markIn(text, 'textbox "City"')}
            type('Cork', { into: city }); wait(${markIn(text, 'textbox "City"')}); click(at(150, 70))`,
          check: `exists("Saved O'Neil & Sons") && read(${markIn(text, 'textbox "Name"')}) === ''`,
        }),
    ],
  });
  expect(routine.source).toMatchInlineSnapshot(`
    "// Begins in Shop, which has to be open at "Shop".
    routine({
      version: 1,
      name: 'Add [name] of [city] to the shop',
      params: { name: 'Name', city: 'City' },
      places: { read: [], change: ['Shop'] },
    });

    subtask(
      \`Add \${params.name}\`,
      () => {
        focus('Shop');
        type(params.name, { into: { role: 'textbox', name: 'Name' }, replace: true });
        const city = { role: 'textbox', name: 'City' };
        type(params.city, { into: city, replace: true });
        wait(2);
        click({ role: 'button', name: 'Save' });
      },
      () => exists(\`Saved \${params.name}\`) && read({ role: 'textbox', name: 'Name' }) === '',
    );
    "
  `);
  expect(routine.draft).toBe(true);

  const other = shop();
  other.widgets.reverse();
  const run = await replay(other.desktop, { name: routine.name, params: { name: 'Zed', city: 'Oslo' } });
  expect(run.outcome).toBe('verified');
  expect(other.records).toEqual(['Zed/Oslo']);
});

test('one of several equal controls is told by its neighbour, and a place on a canvas by its corner', async () => {
  const { learn, replay } = await library();
  const opened: string[] = [];
  const list = (...names: string[]) => {
    const { desktop, widgets } = shop();
    const rows = names.flatMap((name) => [label(name), button('Open', () => opened.push(name))]);
    widgets.splice(0, widgets.length, { role: 'canvas', name: 'Map' } as Widget, ...rows);
    return desktop;
  };
  const routine = await learn(list('Ada', 'Bob', 'Cy'), {
    instruction: 'Open the record of Bob',
    planner: [plan({ code: 'click({ x: 10, y: 85 }); click({ x: 40, y: 5 });', check: "exists('Map')" })],
  });
  expect(bodyOf(routine.source).slice(1)).toEqual([
    "click({ role: 'button', name: 'Open', near: params.text });",
    "click(within({ role: 'canvas', name: 'Map' }, 40, 5));",
  ]);
  const run = await replay(list('Cy', 'Bob', 'Ada'), { name: routine.name, params: { text: 'Ada' } });
  expect(opened).toEqual(['Bob', 'Ada']);
  expect(run.all('step.started').at(-1)?.step.action.point).toEqual({ x: 40, y: 5 });
});

test('a wrong turn, a dead click and looking around are left out, and what worked before a failure is kept', async () => {
  const model = new FakeModel({ planner: [], verifier: [] });
  const { learn } = await library(model);
  const work = { goal: 'Add', check: saved('Acme') };
  const routine = await learn(shop().desktop, {
    instruction: 'Add Acme',
    planner: [
      plan({
        ...work,
        code: `const all = findAll({ role: 'button' }); log(all); try { log(read('Nothing')) } catch (error) { log(error) } wait(1)`,
        look_again: true,
      }),
      act({ id: 1, code: `type('Acme', { into: ${NAME} }); click('Dead'); ${MISS}` }),
      patch({ ...work, code: `click('Options'); ${MISS} click('Save');` }),
      patch({ ...work, code: `click('Cancel'); click('Save');` }),
    ],
  });
  expect(bodyOf(routine.source)).toEqual([
    "focus('Shop');",
    'wait(1);',
    `type(params.name, { into: ${NAME}, replace: true });`,
    "click('Save');",
  ]);
  // The model gave nothing of use, which costs the routine nothing.
  expect(model.asked).toHaveLength(1);
  expect(routine.notes).toContain('Subtask 1: It is put together from several attempts. Read it through.');
});

test('a form that was sent is no detour, though it leaves the screen as it was', async () => {
  const { learn } = await library();
  const { desktop, widgets, store, records } = shop();
  store.press = () => records.push('sent');
  widgets.push(button('Next', () => widgets.push(label('Over'))));
  const work = { check: "exists('Over')" };
  const routine = await learn(desktop, {
    planner: [plan({ ...work, code: `click('Save'); ${MISS}` }), patch({ ...work, code: "click('Next');" })],
  });
  expect(bodyOf(routine.source).slice(1)).toEqual(["click('Save');", "click('Next');"]);
});

test.each([
  ['is taken', `type(params.name, { into: ${NAME} })\npress('tab'); click('Save')`, "press('tab');"],
  ['is taken without a stray tag', `type(params.name, { into: ${NAME} })\npress('tab')</code>`, "press('tab');"],
  ['is refused for a lost parameter', `type('Acme', { into: ${NAME} }); press('tab')`, "click('Save');"],
  ['is refused for a mark', 'type(params.name, { into: 3 }); press("tab")', "click('Save');"],
  ['is refused for a syntax error', 'type(params.name', "click('Save');"],
])("the model's merge, in one call, %s", async (_what, code, third) => {
  const model = new FakeModel({ planner: [tool('merge', { subtasks: [{ number: 1, code }] })], verifier: [] });
  const { learn } = await library(model);
  const work = { check: saved('Acme') };
  const { source } = await learn(shop().desktop, {
    instruction: 'Add Acme',
    planner: [
      plan({ ...work, code: `type('Acme', { into: ${NAME} }); ${MISS}` }),
      patch({ ...work, code: "click('Save');" }),
    ],
  });
  expect(bodyOf(source)[2]).toBe(third);
  expect(model.asked).toHaveLength(1);
});

test('a model that declines to merge is not asked again, and the draft says why', async () => {
  const refusal = { category: 'cyber', explanation: null };
  const model = new FakeModel({ planner: [{ ending: 'refused', refusal }], verifier: [] });
  const work = { check: saved('Acme') };
  const { notes } = await (
    await library(model)
  ).learn(shop().desktop, {
    planner: [
      plan({ ...work, code: `type('Acme', { into: ${NAME} }); ${MISS}` }),
      patch({ ...work, code: "click('Save');" }),
    ],
  });
  expect(notes.join()).toMatch(/did not merge the attempts: it declined.*cyber/);
  expect(model.asked).toHaveLength(1);
});

test('a loop stays a loop, once, and a run that went straight needs no model', async () => {
  const model = new FakeModel({ planner: [], verifier: [] });
  const { learn, replay } = await library(model);
  const loop = (more: string) => `const names = ['Ada', 'Bob'];
    each(names, (name) => {
      ${more}type(name, { into: ${NAME} });
      click('Save');
    }, { check: (name) => exists('Saved ' + name) });`;
  const work = { check: saved('Bob') };
  const routine = await learn(shop().desktop, {
    instruction: 'Add Ada and Bob',
    planner: [plan({ ...work, code: loop(`if (name === 'Bob') ${MISS}`) }), patch({ ...work, code: loop('') })],
  });
  expect(routine.params).toEqual({});
  expect(routine.source.match(/each\(|const names/g)).toEqual(['const names', 'each(']);
  expect(model.asked).toEqual([]);
  const other = shop();
  await replay(other.desktop, { name: routine.name });
  expect(other.records).toEqual(['Ada', 'Bob']);
});

test('secrets stay names, also one that the instruction spelled out, and a typed password becomes one', async () => {
  const { learn } = await library();
  const { source, notes } = await learn(shop().desktop, {
    instruction: 'Log in with hunter2 and tr0ub4dor',
    secrets: { pin: 'hunter2', town: 'Cork' },
    planner: [
      plan({
        goal: 'Enter tr0ub4dor',
        code: `type('x hunter2', { into: 'Name' }); type(secret('town'), { into: 'City' });
          type('tr0ub4dor', { into: 'Password' }); // It is tr0ub4dor.`,
        check: "read('City') === '{{secret:town}}'",
      }),
    ],
  });
  expect(source).not.toMatch(/hunter2|Cork|tr0ub4dor/);
  expect(source.match(/secret\('\w+'\)/g)).toEqual(["secret('pin')", "secret('town')", "secret('password')"]);
  expect(source).toContain("read('City') === '{{secret:town}}'");
  expect(notes).toContain("Add secret('password') in the settings.");
});

test('before, a declared risk, paths below home and checks for part of a value all carry over', async () => {
  const { learn } = await library();
  const { source } = await learn(shop().desktop, {
    instruction: 'Write "Hello big world" and file it as note.txt',
    home: '/home/ada',
    planner: [
      plan({
        risky: 'It is printed.',
        before: "files.stat('/home/ada/note.txt')?.modified ?? 0",
        code: "type('Hello big world', { into: 'Name' }); type('/home/ada/note.txt', { into: 'City' });",
        check: "const text = read({ role: 'textbox', name: 'Name' });\ntext.includes('big') && before === 0",
      }),
    ],
  });
  expect(source).toMatchInlineSnapshot(`
    "// Begins in Shop, which has to be open at "Shop".
    routine({
      version: 1,
      name: 'Write "[name]" and file it as [file]',
      params: { name: 'Name', file: 'File' },
      places: { read: [], change: ['Shop'] },
    });

    subtask(
      'Work',
      () => {
        focus('Shop');
        type(params.name, { into: 'Name', replace: true });
        type(\`\${files.stat('~').path}/\${params.file}\`, { into: 'City', replace: true });
      },
      (before) => {
        const text = read({ role: 'textbox', name: 'Name' });
        return text.includes(params.name) && before === 0;
      },
      { before: () => files.stat(\`~/\${params.file}\`)?.modified ?? 0, risky: 'It is printed.' },
    );
    "
  `);
});

test("a value in an address is encoded, and the application's own words are no parameters", async () => {
  const { learn } = await library();
  const { source, params } = await learn(shop().desktop, {
    instruction: 'In Shop, put Ada as the Name, file it as ada.txt, and look up order 4711',
    planner: [
      plan({
        code: `const window = 'Shop';
          const fill = (name, value) => type(value, { into: { name, window } });
          fill('Name', 'Ada');
          fill('City', 'ada.txt');
          log('ada.txt'.endsWith('.txt'));
          open('http://shop.test/?order=4711');`,
        check: "exists({ name: 'Ready', window: 'Shop' })",
      }),
    ],
  });
  expect(params).toEqual({ name: 'Name', city: 'City', number: 'Number' });
  expect(bodyOf(source).slice(3)).toEqual([
    "fill('Name', params.name);",
    "fill('City', params.city);",
    "log(params.city.endsWith('.txt'));",
    'open(`http://shop.test/?order=${encodeURIComponent(params.number)}`);',
  ]);
});

test('a box that was ticked ends up ticked, also on a form that is still half filled in', async () => {
  const { learn, replay } = await library();
  const { desktop, widgets } = shop();
  const box: Widget = {
    role: 'checkbox',
    name: 'News',
    press: () => (box.states = box.states?.length ? [] : ['checked']),
  };
  widgets.push(box);
  const code = `type('Acme', { into: ${NAME} }); click({ role: 'checkbox', name: 'News' });`;
  const { name } = await learn(desktop, {
    instruction: 'Add Acme',
    planner: [plan({ code, check: "exists('News')" })],
  });
  await replay(desktop, { name, params: { name: 'Zed' } });
  expect([widgets[0]?.value, box.states]).toEqual(['Zed', ['checked']]);
});

test('what the user skipped or changed when asked is saved as it was sent', async () => {
  const { learn } = await library();
  const { source } = await learn(shop().desktop, {
    mode: 'supervised',
    answers: [{ kind: 'approve' }, { kind: 'skip' }, { kind: 'edit-step', text: 'Zed' }],
    planner: [plan({ code: "click('Dead'); type('Acme', { into: 'Name' }); click('Save');", check: saved('Zed') })],
  });
  expect(bodyOf(source).slice(1)).toEqual(["type(params.name, { into: 'Name', replace: true });", "click('Save');"]);
  expect(source).toContain('exists(`Saved ${params.name}`)');
});

test('only a verified run that did something can be saved', async () => {
  const { learn, routines } = await library();
  const work = plan({ code: "click('Dead')", check: "exists('Ready')" });
  await expect(learn(shop().desktop, { planner: [work], verifier: [verdict('unknown')] })).rejects.toThrow(
    '"unverified"',
  );
  await expect(learn(shop().desktop, { planner: [tool('finish')], permit: { read: ['Shop'] } })).rejects.toThrow(
    'sent no input',
  );
  await expect(learn(shop().desktop, { script: "click('Dead')" })).rejects.toThrow('no plan');
  expect(await routines.list()).toHaveLength(1);
});
