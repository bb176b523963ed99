import type { Archive, Attributes } from './archive';
import { builtInFormat, serialOf, showNumber } from './cell-format';
import { checkLength } from './limits';
import type { Cells, Sheet } from './workbook';

export function xlsxSheets(archive: Archive, main: string): Sheet[] {
  return new Workbook(archive, main).sheets;
}

/** XML cannot hold every character, so the format writes some as `_x000D_`. */
function unescaped(text: string): string {
  return text
    .replace(/_x([0-9a-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\r\n?/g, '\n');
}

/** `rPh` holds a pronunciation guide, which is not part of the value. */
function isValueText(parents: readonly string[]): boolean {
  return parents.at(-1) === 't' && parents.at(-2) !== 'rPh';
}

function columnOf(reference: string): number {
  return (
    Array.from(reference.replace(/[^A-Z]/g, '')).reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1
  );
}

class Workbook {
  readonly sheets: Sheet[] = [];
  private readonly strings: string[] = [];
  /** The number format of each style. */
  private readonly patterns: (string | undefined)[] = [];
  private from1904 = false;
  private characters = 0;

  constructor(
    private readonly archive: Archive,
    main: string,
  ) {
    const worksheets = archive.relations(main).filter(({ type }) => type === 'worksheet');
    archive.walk(main, {
      open: (element, { name = '', id, state = 'visible', date1904 }) => {
        if (element === 'workbookPr' && date1904) this.from1904 = date1904 === '1' || date1904 === 'true';
        const part = element === 'sheet' && worksheets.find((sheet) => sheet.id === id)?.part;
        if (part) this.sheets.push({ name, hidden: state !== 'visible', cells: () => this.cellsOf(part) });
      },
    });

    const custom = new Map<string | undefined, string | undefined>();
    archive.walkRelated(main, 'styles', {
      open: (_, { numFmtId, formatCode }, parents) => {
        if (parents.at(-1) === 'numFmts') custom.set(numFmtId, formatCode);
        if (parents.at(-1) === 'cellXfs') this.patterns.push(custom.get(numFmtId) ?? builtInFormat(Number(numFmtId)));
      },
    });

    let string = '';
    archive.walkRelated(main, 'sharedStrings', {
      text: (text, parents) => {
        if (isValueText(parents)) string += text;
      },
      close: (element) => {
        if (element !== 'si') return;
        this.strings.push(unescaped(string));
        string = '';
      },
    });
  }

  private cellsOf(part: string): Cells {
    const cells: Cells = { rows: [], width: 0 };
    let [row, column] = [-1, -1];
    let cell: { attributes: Attributes; value: string; formula?: string } = { attributes: {}, value: '' };
    this.archive.walk(part, {
      open: (element, attributes) => {
        const { r: place } = attributes;
        if (element === 'row') [row, column] = [place ? Number(place) - 1 : row + 1, -1];
        if (element === 'f') cell.formula = '=';
        if (element !== 'c') return;
        column = place ? columnOf(place) : column + 1;
        cell = { attributes, value: '' };
      },
      text: (text, parents) => {
        if (parents.at(-1) === 'f') cell.formula += text;
        else if (parents.at(-1) === 'v' || isValueText(parents)) cell.value += text;
      },
      close: (element) => {
        if (element !== 'c') return;
        const { attributes, value, formula } = cell;
        const bareFormula = value === '' && attributes.t !== 'str' ? formula : undefined;
        if (bareFormula) cells.uncalculated ??= attributes.r ?? `row ${row + 1}`;
        const shown = bareFormula ?? this.show(value, attributes);
        if (shown === '') return;
        (cells.rows[row] ??= [])[column] = shown;
        cells.width = Math.max(cells.width, column + 1);
        this.characters += shown.length;
        // An empty cell still costs a comma, and one stray value far out makes billions of them.
        checkLength(this.characters + cells.rows.length * cells.width);
      },
    });
    return cells;
  }

  private show(value: string, { t: type = 'n', s: style = '0' }: Attributes): string {
    if (value === '') return '';
    if (type === 's') return this.strings[Number(value)] ?? '';
    if (type === 'b') return value === '1' || value === 'true' ? 'TRUE' : 'FALSE';
    const number = type === 'n' ? Number(value) : type === 'd' ? serialOf(value) : NaN;
    if (!Number.isFinite(number)) return unescaped(value);
    return showNumber(number, this.patterns[Number(style)], this.from1904 && type === 'n');
  }
}
