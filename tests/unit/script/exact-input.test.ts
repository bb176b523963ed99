import { describe, expect, test } from 'vitest';
import type { Role } from '../../../src-shared/elements';
import { Origins } from '../../../src-main/script/origins';
import { entriesFor } from '../../../src-main/script/input/cell-entries';
import { keepsValue } from '../../../src-main/script/input/formatting';
import { type Fit, itemsCalled, showsOption } from '../../../src-main/script/input/option-names';
import { keysAgainstSurplus } from '../../../src-main/script/input/surplus';

const items = (names: string[], role: Role = 'option') => names.map((name) => ({ name, role }));

describe('the names of options', () => {
  const found = (wanted: string, names: string[], fit: Fit = 'whole', role?: Role) =>
    itemsCalled(items(names, role), wanted, fit).found.map(({ name }) => name);

  test.each([
    ['niger', 'NIGER'],
    ['New  York', 'NewYork'],
    ['Niger', 'Niger (NE)'],
    ['Niger', 'NE - Niger'],
    ['Niger', '🇳🇪 Niger +227'],
    ['Open', 'Open (1,204)'],
    ['Open', 'Open [12 items]'],
    ['Cash', '1000: Cash'],
    ['Euro', 'Euro (€)'],
    ['2024', '2024 (12)'],
    ['Other', 'Other…'],
  ])('%s is %s', (wanted, name) => expect(found(wanted, ['Chad', name])).toEqual([name]));

  test.each([
    ['Niger', 'Nigeria'],
    ['Guinea', 'Guinea-Bissau'],
    ['Guinea', 'GUINEA-BISSAU'],
    ['Sudan', 'South Sudan'],
    ['York', 'NEW YORK'],
    ['Korea', 'Korea (North)'],
    ['Paid', 'Paid - reversed'],
    ['Room', 'Room 12'],
    ['10', '10 - 20'],
    ['A', 'A*'],
    ['C', 'C++'],
    ['11/2', '1 1/2'],
    ['NE', 'Niger (NE)'],
    ['Smith (1001)', 'Smith (1002)'],
    ['', '(12)'],
  ])('%s is not %s', (wanted, name) => expect(found(wanted, ['Chad', name])).toEqual([]));

  test('the closest kind of name wins, and a part is taken only when asked for', () => {
    expect(found('Congo', ['Congo (DRC)', 'Congo'])).toEqual(['Congo']);
    expect(found('polish', ['Polish', 'polish'])).toEqual(['polish']);
    expect(found('Niger', ['Nigeria'], 'partial')).toEqual(['Nigeria']);
    expect(found('Niger', ['Nigeria', 'Niger (NE)'], 'partial')).toEqual(['Niger (NE)']);
    expect(found('Inbox', ['Inbox 3'], 'whole', 'tab')).toEqual(['Inbox 3']);
  });

  test('a menu item goes by its label', () => {
    expect(found('Save', ['Save As…', 'Save a Copy'], 'menu')).toEqual([]);
    expect(found('Save As', ['Save', 'Save As… Ctrl+Shift+S'], 'menu')).toEqual(['Save As… Ctrl+Shift+S']);
    expect(found('Undo', ['Undo: Typing'], 'menu')).toEqual(['Undo: Typing']);
    expect(found('保存', ['保存(S)', '另存为(A)…'], 'menu')).toEqual(['保存(S)']);
  });

  test.each([
    ['Niger (NE)', 'Niger', true],
    ['Niger (NE)', 'NE', true],
    ['Niger', 'Chad, Niger', true],
    ['Niger', 'Nigeria', false],
    ['Guinea', 'Guinea-Bissau', false],
    ['Guinea-Bissau', 'Guinea', false],
    ['Niger', '', false],
  ])('after %s was picked, a box that shows "%s" has it: %s', (name, shown, has) => {
    const others = items(['Chad', 'Guinea', 'Guinea-Bissau'].filter((other) => other !== name));
    expect(showsOption(shown, 'Chad', { name, role: 'option' }, others)).toBe(has);
  });
});

describe('a field that writes a value in its own way', () => {
  test.each([
    ['1250.4', '1,250.40'],
    ['1250.4', '1.250,40 €'],
    ['1,250.40', '1250.4'],
    ['1250', '$1,250.00'],
    ['1250', '1 250'],
    ['1,250', '1250'],
    ['12,5', '12,50'],
    ['1.234', '1.2340'],
    ['-5', '(5.00)'],
    ['125000', '1,25,000'],
    ['5551234567', '(555) 123-4567'],
    ['555-123-4567', '(555) 123-4567'],
    ['4111 1111 1111 1111', '4111111111111111'],
    ['DE89370400440532013000', 'DE89 3704 0044 0532 0130 00'],
    ['+4930123', '+49 30 123'],
    ['01022024', '01.02.2024'],
    ['0930', '09:30'],
    ['3/4/2024', '03/04/2024'],
    ['2024-03-04', '04.03.2024'],
    ['2024-03-04', 'Mar 4, 2024'],
    ['14:05', '2:05 PM'],
    [' Ada  Lovelace ', 'Ada Lovelace'],
    ['', '__/__'],
  ])('%s to %s keeps it', (typed, shown) => expect(keepsValue(typed, shown)).toBe(true));

  test.each([
    ['1250', '12.50'],
    ['1250', '$12.50'],
    ['1250', '12,50 kg'],
    ['12.50', '1250'],
    ['12.50', '1,250'],
    ['12,50', '1,250.00'],
    ['1,250.40', '1'],
    ['1.250', '1,250'],
    ['1.250', '1.250,00'],
    ['1,250', '1.25'],
    ['12.345', '12.35'],
    ['-5', '5'],
    ['5', '-5'],
    ['5', '(5)'],
    ['5 kg', '5 lb'],
    ['$5', '€5'],
    ['007', '7'],
    ['+4930123', '4930123'],
    ['9876543210987653', '9876543210987652'],
    ['1/12/2024', '11/22/024'],
    ['03/04/2024', '04/03/2024'],
    ['03/04/2024', '2024-03-04'],
    ['2024-03-04', '03.04.2024'],
    ['14:05', '2:05 AM'],
    ["O'Brien", 'OBrien'],
    ['McDonald', 'Mcdonald'],
    ['docs', 'docs/'],
    ['Ada', ''],
  ])('%s to %s changes it', (typed, shown) => expect(keepsValue(typed, shown)).toBe(false));
});

describe('what an editor adds', () => {
  /** Presses the keys in a text whose caret is at the bar. */
  function pressed(text: string, keys: string[]) {
    const edits: Record<string, [RegExp, string]> = {
      delete: [/\|./su, '|'],
      backspace: [/.\|/su, '|'],
      left: [/(.)\|/su, '|$1'],
      right: [/\|(.)/su, '$1|'],
    };
    return keys.reduce((now, key) => now.replace(...edits[key]!), text);
  }

  test.each([
    ['f(a["x', '', 'f(a["x|"])', 'f(a["x|'],
    ['f(x)', 'g = ', 'g = f(x)|)', 'g = f(x)|'],
    ['if {\n  😀\n}', '', 'if {\n    😀\n    }|\n}', 'if {\n  😀\n}|'],
    ['(b', 'ac', 'a(b|)c', 'a(b|c'],
  ])('is taken out of %j', (typed, before, after, mended) => {
    expect(pressed(after, keysAgainstSurplus(typed, before, after.replace('|', ''))!)).toBe(mended);
  });

  test('no keys mend anything else', () => {
    expect(keysAgainstSurplus('f(x', '', 'f(xy)')).toBeUndefined();
    expect(keysAgainstSurplus('f(x)', '', 'f()')).toBeUndefined();
  });
});

describe('what goes into a cell', () => {
  function keysFor(text: string, code: string, data: unknown) {
    const origins = new Origins();
    origins.noteCode(code);
    origins.noteData(data);
    return entriesFor(text, origins, '.')[0]!.keys.replace(/0{12}/, '');
  }

  test.each([
    ['=SUM(A1:A9)', "type('=SUM(A1:A9)')"],
    ['=SUM(A1:A9)', 'type(`=SUM(A1:A${last})`)'],
    ['=SUM(A1:A9)', "type('=SUM(A1:A' + last + ')')"],
    ['=B7*C7', "type('=' + cells.join('*'))"],
    ['=A2*2', "for (const cell of 'x,=A2*2,y'.split(',')) type(cell)"],
    ['=COUNTIF(A:A;"Ames(UK)")', 'type(`=COUNTIF(A:A;"${row.Name}")`)'],
    ["'007", `type("'" + row.Id)`],
  ])('%s is the order of one who wrote %s', (text, code) => {
    expect(keysFor(text, code, [{ Name: 'Ames(UK)', Note: '=2+2', Bar: '=SUM(A1:A9)', Sign: '=' }])).toBe(text);
  });

  test.each([
    ['=2+2', [{ Note: '=2+2' }]],
    ['=2+2', [{ '=2+2': 'a header' }]],
    ['=2+2', 'Card,Note\n1,=2+2,more\n'],
    ['=2+2 (late)', [{ Note: ' =2+2' }]],
    ['=SUM(1)+WEBSERVICE(A1)', [{ Note: '=sum(1)+webservice(a1)' }]],
    ['=HYPERLINK("x")', 'Note\n"=HYPERLINK(""x"")"'],
    ["'t Hooft", { name: "'t Hooft" }],
  ])('%s from data stays text, though the script writes formulas too', (text, data) => {
    expect(keysFor(text, 'type(`=${a}+${b}`); type(`=SUM(${range})`); type("\'" + id)', data)).toBe(`'${text}`);
  });

  test('a formula that nobody wrote stays text, wherever it came from', () => {
    expect(keysFor('=2+2', "type(recall('note')); line.split('=')", [])).toBe("'=2+2");
  });

  test('data is not run as a part of a formula', () => {
    const data = [{ Rate: '1+WEBSERVICE(A1)', Name: 'x")+NOW()+("' }];
    expect(() => keysFor('=B2*1+WEBSERVICE(A1)', 'type(`=B2*${row.Rate}`)', data)).toThrow(/would be run/);
    expect(() => keysFor('=LEN("x")+NOW()+("")', 'type(`=LEN("${row.Name}")`)', data)).toThrow(/would be run/);
  });

  test('three digits after a mark are read as the rest of their file is', () => {
    expect(keysFor('1.250', '', ['1.250', '12,50'])).toBe('1250');
    expect(keysFor('1.250', '', ['1.250', '12.50'])).toBe('1.25');
    expect(keysFor('1,250', '', ['1,250', '12.50'])).toBe('1250');
  });
});
