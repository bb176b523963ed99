import { describe, expect, test } from 'vitest';
import { inPieces, type TextRange } from '../../../src-main/devices/quirks/word';
import { runOn } from '../../support/fake-run';
import { type Control, uia } from '../../support/windows/elements';
import { Excel } from '../../support/windows/excel';
import { Pc, pcWith } from '../../support/windows/pc';

/** Every step that asks is skipped. */
const run = (pc: Pc, script: string) => runOn(pc, { script, mode: 'auto', answers: Array(9).fill({ kind: 'skip' }) });
const checksOf = (ran: Awaited<ReturnType<typeof run>>) => ran.all('step.finished').map(({ result }) => result?.status);

describe('Excel', () => {
  function open(cells: Excel['cells'] = {}) {
    const pc = new Pc();
    return { pc, excel: new Excel(pc, cells) };
  }

  test('takes an entry in place of the old one, commits it and reads it back', async () => {
    const { pc, excel } = open({ A1: 'Adams', B1: 'old' });
    const ran = await run(
      pc,
      `type('new', { into: 'B1', replace: true }); type('Ada', { into: 'A2' }); type('007', { into: 'B2' });
       type('12.5', { into: 'C2' }); type('a\\nb', { into: 'D2' })`,
    );
    expect(ran.outcome, ran.summary).toBe('ran');
    expect(excel.cells).toEqual({ A1: 'Adams', B1: 'new', A2: 'Ada', B2: '007', C2: 12.5, D2: 'a\nb' });
    expect(checksOf(ran)).toEqual(Array(5).fill('passed'));
    expect(ran.received).not.toContain('press ctrl+a');
  });

  test('lists the filled cells as those of a sheet, also in a range that is a table', async () => {
    const { pc, excel } = open({ A1: 'Item', B1: 'Price', A2: 'Tea', C2: 3 });
    excel.table = /^[AB][12]$/;
    const { told } = await runOn(pc, {});
    expect(told[0]).toContain('A1="Item" focused B1="Price"\nA2="Tea" C2="3"');
    expect(told[0]).toContain('Only the cells A1:E10 of the sheet are listed');
    expect(told[0]).toMatch(/"Name Box" unreadable/);
    expect(told[0]).not.toContain('too large');
  });

  test('gives a far cell and the whole sheet without any input', async () => {
    const { pc } = open({ A1: 'Item', B30: 9, H2: 'far' });
    const ran = await run(pc, `log(read('B30')); log(read({ role: 'table' }))`);
    expect(ran.logs).toEqual(['9', `Item\n${'\t'.repeat(7)}far${'\n'.repeat(28)}\t9`]);
    expect(ran.received).toEqual([]);
  });

  test.each([true, false])('goes to a far cell by Go To (it hands such cells out: %s)', async (givesFarCells) => {
    const { pc, excel } = open();
    excel.givesFarCells = givesFarCells;
    const ran = await run(pc, `type('far', { into: 'AB500' })`);
    expect(ran.outcome, ran.summary).toBe('ran');
    expect(excel.cells).toEqual({ AB500: 'far' });
  });

  test.each([`read('B30')`, `read({ role: 'table' })`, `findAll({ role: 'cell' })`])(
    'does not call empty what it does not hand out: %s',
    async (call) => {
      const { pc, excel } = open({ B30: 9 });
      excel.givesFarCells = false;
      expect((await run(pc, `try { ${call} } catch (error) { log(error.code) }`)).logs).toEqual(['incomplete']);
    },
  );

  test('is not left in its editor after it refuses a formula', async () => {
    const { pc, excel } = open({ A1: 'kept' });
    const ran = await run(pc, `type('=SUM(', { into: 'A1' })`);
    expect(ran.summary).toContain("There's a problem with this formula.");
    expect([excel.cells, excel.isEditing, pc.panes.length]).toEqual([{ A1: 'kept' }, false, 1]);
  });

  test("gives the formula bar's text", async () => {
    expect((await run(open({ A1: '=6*7' }).pc, `log(read('Formula Bar')); log(read('A1'))`)).logs).toEqual([
      '=6*7',
      '42',
    ]);
  });
});

describe('Word', () => {
  function open(text: string, { app = 'WINWORD', isReadOnly = undefined as boolean | undefined, isMute = false } = {}) {
    const word = { text, isSelected: false };
    const content = async (most = Infinity) => {
      if (isMute) throw new Error('The provider does not answer.');
      return { text: word.text.slice(0, most), isWhole: word.text.length < most, isReadOnly };
    };
    const link = uia('Hyperlink', 'Terms', { bounds: [100, 300, 50, 20] });
    const body = uia('Edit', 'Page 1 content', { automationId: 'Body', content, inside: [link] });
    const page = uia('Custom', 'Page 1', { automationId: 'UIA_AutomationId_Word_Page_1', content, inside: [body] });
    const document = uia('Document', 'Letter', {
      className: '_WwG',
      bounds: [0, 130, 800, 420],
      content,
      hasFocus: true,
    });
    const pc = pcWith(app, () => [{ ...document, inside: [page] }], {
      key: (chord) => void (word.isSelected = chord === 'ctrl+a'),
      type(typed) {
        word.text = (word.isSelected ? '' : word.text) + typed.replaceAll('\n', '\r');
        word.isSelected = false;
      },
    });
    return { pc, word };
  }

  test('is one field, whose whole text is read', async () => {
    const long = 'word '.repeat(400);
    const { pc } = open(`Dear Ada,\r${long}\va\u0007b`);
    const ran = await run(pc, `log(read({ role: 'textbox' }).replace('${long}', '…')); log(exists('Terms'))`);
    expect(ran.logs).toEqual(['Dear Ada,\n…\na\tb', 'true']);
  });

  test('takes lines and replaces its text, each once, and Delete edits without asking', async () => {
    const { pc, word } = open('old');
    const ran = await run(
      pc,
      `type('One\\nTwo', { into: 'Letter', replace: true }); type('\\nThree'); press('delete')`,
    );
    expect([ran.outcome, word.text, ran.requests]).toEqual(['ran', 'One\rTwo\rThree', []]);
    expect(checksOf(ran).slice(0, 2)).toEqual(['passed', 'passed']);
  });

  test('is unreadable and not empty when it gives no text', async () => {
    const { pc, word } = open('old', { isMute: true });
    const script = `try { read('Letter') } catch (error) { log(error.code) }
      type('a\\nb', { into: 'Letter', replace: true })`;
    const ran = await run(pc, script);
    expect([ran.logs, word.text, checksOf(ran)]).toEqual([['incomplete'], 'a\rb', ['unknown']]);
  });

  test.each([true, undefined])("Delete asks in Outlook's message that may only be read (%s)", async (isReadOnly) => {
    const ran = await run(open('Hello', { app: 'OUTLOOK', isReadOnly }).pc, `log(read('Letter')); press('delete')`);
    expect(ran).toMatchObject({ logs: ['Hello'], requests: [{ risk: { kind: 'delete' } }], received: [] });
  });

  describe('of more text than it gives at once', () => {
    const rangeOf = (pages: string[]): TextRange => ({
      text: async () => pages.join('').slice(0, 65_000),
      takePages: async (count) => (pages.length > count ? rangeOf(pages.splice(0, count)) : undefined),
    });

    test('is read page by page', async () => {
      const pages = Array.from({ length: 58 }, (_, page) => `${page} `.repeat(1300));
      expect(await inPieces(rangeOf([...pages]))).toEqual({ text: pages.join(''), isWhole: true });
    });

    test('is not called whole where one page is too long', async () => {
      expect((await inPieces(rangeOf(['x'.repeat(70_000)]))).isWhole).toBe(false);
    });
  });
});

describe('a ribbon', () => {
  function open() {
    let [current, shown] = ['Home', 'Home'];
    const popup =
      (...names: string[]) =>
      () => {
        const item = (name: string, at: number) =>
          uia('Button', name, { bounds: [300, 130 + 30 * at, 150, 30], onClick: () => pc.hide(menu) });
        const traits = { title: 'Menu', app: 'EXCEL', kind: 'popup', owner: 'Main' } as const;
        const menu = pc.show({ ...traits, box: [300, 130, 150, 90], inside: () => names.map(item) });
      };
    const command = (name: string, x: number, more: Control = {}) =>
      uia('Button', name, { bounds: [x, 70, 30, 30], canInvoke: true, ...more });
    const arrow = command('More Options', 130, { type: 'MenuItem', expandState: 0, onClick: popup('Average', 'Max') });
    const split = uia('SplitButton', 'AutoSum', {
      bounds: [100, 70, 60, 30],
      inside: [command('AutoSum', 100), arrow],
    });
    const groups: Record<string, Control[]> = {
      Home: [split, command('Delete', 200), command('Table', 240, { onClick: () => pc.received.push('wrong') })],
      Insert: [command('Table', 400)],
    };
    const tab = (name: string, at: number) =>
      uia('TabItem', name, {
        bounds: [60 * at, 35, 60, 25],
        isSelected: current === name,
        onClick: () => void (current = name),
      });
    const lower = () => {
      // The commands follow their tab a moment later.
      const group = uia('Group', shown, { bounds: [0, 65, 800, 50], inside: groups[shown] });
      shown = current;
      return [group];
    };
    const pc = pcWith('EXCEL', () => [
      uia('Pane', 'Ribbon', {
        bounds: [0, 30, 800, 90],
        inside: [
          uia('Tab', 'Tabs', { bounds: [0, 35, 800, 25], inside: Object.keys(groups).map(tab) }),
          uia('Pane', 'Lower Ribbon', { bounds: [0, 65, 800, 50], inside: lower }),
        ],
      }),
    ]);
    return { pc, popup };
  }

  test("is followed by menu() from a tab to that tab's own button", async () => {
    const ran = await run(open().pc, `menu('Insert', 'Table'); menu('Insert', 'Table')`);
    expect(ran.received, ran.summary).toEqual(['click Insert', 'click Table', 'click Table']);
  });

  test('has both halves of a split button, and a path goes on through its arrow', async () => {
    const ran = await run(
      open().pc,
      `click('AutoSum'); log(exists('AutoSum: More Options')); menu('Home', 'AutoSum', 'Max')`,
    );
    expect([ran.received, ran.logs]).toEqual([['click AutoSum', 'click More Options', 'click Max'], ['true']]);
  });

  test('asks before a risky command', async () => {
    const ran = await run(open().pc, `menu('Home', 'Delete')`);
    expect(ran).toMatchObject({ requests: [{ risk: { kind: 'delete' } }], received: [] });
  });

  test('and a context menu of buttons has items, whose letters are judged', async () => {
    const { pc, popup } = open();
    popup('Rename', 'Delete')();
    const ran = await run(pc, `press('d'); menu('Rename')`);
    expect(ran).toMatchObject({ requests: [{ risk: { kind: 'delete' } }], received: ['click Rename'] });
  });
});
