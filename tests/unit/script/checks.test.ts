import { utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { clock } from '../../../src-main/base/clock';
import { lacking } from '../../../src-main/ports/coverage';
import type { Tree, Trees } from '../../../src-main/ports/device';
import { elapse } from '../../support/fake-clock';
import { button, FakeDesktop, type FakeWindow, field, label, type Widget } from '../../support/fake-device';
import { act, patch, plan, verdict } from '../../support/fake-model';
import { runOn } from '../../support/fake-run';
import { scratchFolder } from '../storage/scratch';

const ENTER = "type('Birch', { into: 'Name', replace: true }); click('Save');";

interface Page {
  desktop: FakeDesktop;
  window: FakeWindow;
  message: Widget;
  /** Puts a new element in the message's place. */
  show(text: string): void;
}

/** A form whose message says `text`. */
function form(text: string, onSave: (page: Page) => unknown = () => {}, onType?: (page: Page) => unknown): Page {
  const widgets = [field('Name'), button('Save', () => void onSave(page)), label(text)];
  const window: FakeWindow = { title: 'Form', widgets };
  const desktop = new FakeDesktop(window);
  const page: Page = {
    desktop,
    window,
    message: widgets[2]!,
    show(next) {
      widgets[2] = page.message = label(next);
      desktop.changed();
    },
  };
  desktop.onInput = (input) => {
    if (input.startsWith('type')) onType?.(page);
  };
  return page;
}

const say = (text: string) => (page: Page) => ((page.message.name = text), page.desktop.changed());
const blink = (after: number, lasting: number) => async (page: Page) => {
  await elapse(after);
  say('Saving')(page);
  await elapse(lasting);
  say('Saved')(page);
};

/** The same check as a script's and as an item's, which must agree. */
async function judged(make: () => Page, check: string, code = ENTER) {
  const [result] = (await runOn(make().desktop, { script: { code, check } })).all('verified').map((one) => one.result);
  const loop = await runOn(make().desktop, { script: `each([1], () => { ${code} }, { check: () => ${check} })` });
  expect(loop.all('item').at(-1)?.status === 'passed', loop.summary).toBe(result?.status === 'passed');
  expect(loop.outcome).toBe({ passed: 'ran', unknown: 'unverified', failed: 'script-failed' }[result!.status]);
  return result!;
}

describe('a check that held before', () => {
  const SAVED = "exists('Saved')";

  test.each<[string, () => Page]>([
    ['nothing changes', () => form('Saved')],
    ['only a number changes', () => form('Saved 5 seconds ago', say('Saved 6 seconds ago'))],
    ['a refusal is added to the message', () => form('Saved Alder', say('Saved Alder. Birch'))],
    ['typing draws the old message anew', () => form('Saved', undefined, (page) => page.show('Saved'))],
  ])('is unknown when %s', async (_title, make) => {
    expect(await judged(make, SAVED)).toMatchObject({ status: 'unknown', alreadyHeld: true });
  });

  test.each<[string, () => Page, string?]>([
    ['typing clears the message', () => form('Saved', say('Saved'), say('Editing'))],
    ['typing reverses it', () => form('Saved', say('Saved'), say('Not saved yet'))],
    ['a refusal was there', () => form('Not saved', say('Saved'))],
    ['the message is a new element', () => form('Saved', (page) => page.show('Saved'))],
    ['a second one joins it', () => form('Saved', ({ window }) => window.widgets.push(label('Saved')))],
    ['it now names what was typed', () => form('Saved Alder as 17', say('Saved Birch as 18'))],
    ['it goes for a moment after the work', () => form('Saved', blink(900, 300))],
    ['it goes while the script sleeps', () => form('Saved', blink(900, 300)), 'wait(3000)'],
    [
      'it goes while the script waits',
      () => form('Saved', (page) => blink(900, 300)(page).then(() => page.window.widgets.push(label('Ready')))),
      "waitFor('Ready')",
    ],
  ])('passes when %s', async (_title, make, more = '') => {
    expect(await judged(make, SAVED, ENTER + more)).toMatchObject({ status: 'passed' });
  });

  test('fails when the message goes for good', async () => {
    expect((await judged(() => form('Saved', say('Error')), SAVED)).status).toBe('failed');
  });

  test('is unknown when the old message comes back before the data is entered', async () => {
    const make = (): Page => {
      const page = form('Saved');
      page.window.widgets.push(
        button('Away', () => say('Elsewhere')(page)),
        button('Back', () => say('Saved')(page)),
      );
      return page;
    };
    expect((await judged(make, SAVED, `click('Away'); click('Back'); ${ENTER}`)).status).toBe('unknown');
  });

  test('is unknown when the message lay in an application that the work turned to', async () => {
    const make = (onSave?: (page: Page) => void) => (): Page => {
      const page = form('Saved', onSave);
      page.desktop.open({ title: 'Source', widgets: [field('Search')] });
      return page;
    };
    const run = async (page: Page, first: string) => {
      const body = `focus('Source'); type('Birch', { into: 'Search' }); focus('Form'); ${ENTER}`;
      const script = `focus('${first}'); each([1], () => { ${body} }, { check: () => ${SAVED} })`;
      return (await runOn(page.desktop, { script })).all('item').at(-1)?.status;
    };
    for (const first of ['Source', 'Form']) {
      expect(await run(make()(), first)).toBe('unknown');
      expect(await run(make((page) => page.show('Saved'))(), first)).toBe('passed');
    }
  });

  test('is unknown when only the work tells it what to look for', async () => {
    const code = `remember('word', 'Saved'); ${ENTER}`;
    expect((await judged(() => form('Saved'), "exists(recall('word') ?? 'Nothing')", code)).status).toBe('unknown');
  });

  test('passes on a field that the work filled with what it held', async () => {
    const make = (): Page => {
      const page = form('Ready');
      page.window.widgets[0]!.value = 'Birch';
      return page;
    };
    expect((await judged(make, "read('Name') === 'Birch'")).status).toBe('passed');
  });

  test.each([
    [true, 'verified'],
    [false, 'unverified'],
  ])('passes on a file only if that was written again (%s)', async (writes, outcome) => {
    const home = await scratchFolder();
    const file = path.join(home, 'out.txt');
    writeFileSync(file, 'It is not saved twice.');
    utimesSync(file, 1000, 1000);
    const { desktop } = form('Ready', () => writes && utimesSync(file, 2000, 2000));
    const script = { code: ENTER, check: "files.read('out.txt').includes('saved')" };
    expect((await runOn(desktop, { script, home })).outcome).toBe(outcome);
  });

  test('goes to the verifier in a planned run, also from a loop, which goes on', async () => {
    const loop = `each([1, 2], () => { ${ENTER} }, { check: () => ${SAVED} })`;
    const planner = [plan({ code: loop, check: "read('Name') === 'Birch'" }, { code: '' })];
    const run = await runOn(form('Saved').desktop, { planner, verifier: [verdict('passed'), verdict('passed')] });
    expect(run.all('item').map(({ status }) => status)).toEqual(['started', 'unknown', 'started', 'unknown']);
    expect(run.all('verified')[0]).toMatchObject({ subtaskId: 1, result: { status: 'passed', method: 'model' } });
    expect(run.outcome).toBe('verified');
  });

  test('is not passed off by a patch that brings it after the work', async () => {
    const planner = [plan({ code: ENTER, check: "exists('Thanks')" }), patch({ code: '', check: SAVED })];
    const run = await runOn(form('Saved').desktop, { planner });
    expect(run.all('verified').map(({ result }) => result.status)).toEqual(['failed', 'unknown', 'passed']);
  });

  test('counts as stopped through the attempts of a subtask', async () => {
    const first = "type('Birch', { into: 'Name' }); click('Save'); null.x";
    const planner = [plan({ code: first, check: SAVED }), act({ id: 1, code: '' })];
    const run = await runOn(form('Saved', say('Saved'), say('Editing')).desktop, { planner });
    expect(run.all('verified')[1]?.result).toMatchObject({ status: 'passed', method: 'tree' });
  });

  test('of a subtask that only waits is watched from the work before it', async () => {
    const planner = [plan({ code: ENTER }, { code: "waitFor('Saved')", check: SAVED })];
    const run = await runOn(form('Ready', say('Saved')).desktop, { planner });
    expect(run.all('verified')[1]).toMatchObject({ subtaskId: 2, result: { status: 'passed', method: 'tree' } });
  });
});

describe('a match on part of a text', () => {
  const TEXT = "read({ role: 'text' })";

  test.each([
    "exists('Saved Birch')",
    "find('Saved Birch')",
    "waitFor('Saved Birch')",
    "findAll('Saved Birch').length === 1",
    "read('Saved Birch')",
    `/saved birch/i.test(${TEXT})`,
    `/saved (\\w+)/i.exec(${TEXT})?.[1] === 'Birch'`,
    `${TEXT}.match(/saved birch/i)`,
    `[...${TEXT}.matchAll(/saved birch/gi)].length`,
    `${TEXT}.search(/saved birch/i) >= 0`,
    `${TEXT}.toLowerCase().includes('saved birch')`,
    `${TEXT}.toUpperCase().indexOf('SAVED BIRCH') !== -1`,
    `${TEXT}.toLowerCase().endsWith('saved birch')`,
    `${TEXT}.toLowerCase().replace(/[.!]/g, '').includes('saved') && ${TEXT}.includes('Birch')`,
    "findAll({ role: 'text' }).some(({ name }) => name.toLowerCase().includes('saved birch'))",
    "JSON.stringify(find({ role: 'text' })).toLowerCase().includes('saved birch')",
  ])('%s passes for "Saved Birch", and not for "Not saved Birch"', async (check) => {
    expect((await judged(() => form('Ready', say('Saved Birch')), check)).status).toBe('passed');
    expect(await judged(() => form('Ready', say('Not saved Birch')), check)).toMatchObject({
      status: 'unknown',
      observed: expect.stringContaining('"Not saved Birch"'),
      wholeTexts: ['Not saved Birch'],
    });
  });

  test.each(["exists('Saved Birch')", `${TEXT}.startsWith('Saved Birch')`])(
    '%s ends at a word’s end',
    async (check) => {
      expect((await judged(() => form('Ready', say('Saved Birchwood')), check)).status).toBe('unknown');
      expect(await judged(() => form('Ready', say('Saved Birch as 17')), check)).toMatchObject({
        status: 'passed',
        wholeTexts: ['Saved Birch as 17'],
      });
    },
  );

  test('passes once the text that reversed it has gone', async () => {
    const slow = async (page: Page) => (say('Not saved yet')(page), await elapse(2000), say('Saved')(page));
    expect((await judged(() => form('Ready', slow), "exists('Saved')")).status).toBe('passed');
  });

  const showing = (widget: Widget) => () => form('Ready', ({ window }) => window.widgets.push(widget));
  const table = showing({ role: 'table', name: 'List', value: 'Alder\tpaid\t3\nBirch Ltd\tnot paid\t$12.50' });
  const ROWS = "read({ role: 'table' })";

  test.each([
    [`${ROWS}.includes('Birch')`, 'passed'],
    [`${ROWS}.includes('Birch Ltd\\tnot paid')`, 'passed'],
    [`${ROWS}.includes('12.50')`, 'passed'],
    [`${ROWS}.split('\\n').some((row) => row.includes('Alder') && row.includes('paid'))`, 'passed'],
    [`${ROWS}.split('\\n').some((row) => row.split('\\t')[1] === 'not paid')`, 'passed'],
    [`Number(${ROWS}.match(/[\\d.]+$/)[0]) > 12`, 'passed'],
    [`${ROWS}.split('\\n').some((row) => row.includes('Birch') && row.includes('paid'))`, 'unknown'],
    [`${ROWS}.includes('2.50')`, 'unknown'],
    [`${ROWS}.includes('Alder\\tpa')`, 'unknown'],
  ])('each cell of a table is a text: %s is %s', async (check, status) => {
    expect((await judged(table, check)).status).toBe(status);
  });

  test.each<[Widget['states'], string]>([
    [['editable', 'multiline'], 'passed'],
    [['readonly'], 'unknown'],
  ])('a text that is %j, matched in the middle, is %s', async (states, status) => {
    const letter = showing({ role: 'textbox', name: 'Your letter', value: 'Dear Ms Birch, thank you', states });
    expect((await judged(letter, "read('letter').includes('Birch')")).status).toBe(status);
  });
});

describe('a check that could not see everything', () => {
  /** The form does not answer for so many milliseconds. */
  const freezing =
    (text: string, onSave: (page: Page) => unknown, times: { atStart?: number; afterSave?: number }) => (): Page => {
      let until = clock.now() + (times.atStart ?? 0);
      const page = form(text, (saved) => {
        until = clock.now() + (times.afterSave ?? 0);
        return onSave(saved);
      });
      const device = page.desktop.device('/nonexistent');
      const frozen: Tree = { absent: 'frozen', omissions: [], coverage: lacking('frozen') };
      const read: Trees['read'] = async (...args) => (clock.now() < until ? frozen : device.trees.read(...args));
      page.desktop.device = () => ({ ...device, trees: { ...device.trees, read } });
      return page;
    };
  const nothing = (): void => {};

  test.each(["!exists('Error')", "(() => { try { return !exists('Error'); } catch { return true; } })()"])(
    'is unknown: %s',
    async (check) => {
      const result = await judged(freezing('Error', nothing, { afterSave: 60_000 }), check);
      expect(result).toMatchObject({ status: 'unknown', observed: expect.stringContaining('does not answer') });
    },
  );

  test('gets its time from when the application answers again', async () => {
    const late = (page: Page) => elapse(8000).then(() => say('Saved')(page));
    expect((await judged(freezing('Ready', late, { afterSave: 4500 }), "exists('Saved')")).status).toBe('passed');
  });

  test('before the work proves nothing, unless its message is seen to come', async () => {
    const start = { atStart: 9000 };
    expect((await judged(freezing('Saved', nothing, start), "exists('Saved')")).status).toBe('unknown');
    expect((await judged(freezing('Ready', say('Saved'), start), "exists('Saved')")).status).toBe('passed');
  });

  test('is unknown when its `before` could not', async () => {
    const counting = { before: "findAll('Saved').length", check: "findAll('Saved').length > before" };
    const waiting = `waitFor('Name', { timeout: 200000 }); ${ENTER}`;
    const { desktop } = freezing('Saved', nothing, { atStart: 100_000 })();
    const run = await runOn(desktop, { planner: [plan({ code: waiting, ...counting })] });
    expect(run.all('verified')[0]?.result).toMatchObject({
      status: 'unknown',
      observed: expect.stringContaining('could not be seen before the work'),
    });
  });

  test('does not take the late message of an item that was given up for that of the next', async () => {
    let saves = 0;
    const times = { afterSave: 13_000 };
    const onlyFirst = async (page: Page): Promise<void> => {
      times.afterSave = 0;
      if (++saves === 1) await elapse(16_000).then(() => page.show('Saved'));
    };
    const one = (item: number) =>
      `try { each([${item}], () => { ${ENTER} }, { check: () => exists('Saved') }) } catch {}`;
    const run = await runOn(freezing('Ready', onlyFirst, times)().desktop, { script: one(1) + one(2) });
    expect(run.all('item').map(({ status }) => status)).toEqual(['started', 'unknown', 'started', 'unknown']);
  });
});

test('an item whose check looks at nothing is entered, like one without a check', async () => {
  for (const options of ['{}', '{ check: () => true }']) {
    const run = await runOn(form('Ready').desktop, { script: `each([1], () => { ${ENTER} }, ${options})` });
    expect(run.all('item').map(({ status }) => status)).toEqual(['started', 'entered']);
  }
});
