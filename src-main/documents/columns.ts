import { gapBetween, isRightToLeft, joined, type Piece, WIDE_GAP } from './reading-order';

interface Span {
  left: number;
  right: number;
}

/** In sizes of the font: the space above a line that ends a table, two fixed-width spaces, and more than a usual one. */
const TABLE_BREAK = 3.5;
const GAP_IN_TABLE = 0.9;
const NARROW_GAP = 0.45;

/** Writes a table's lines with a tab for each column, empty ones too, so that a debit is not read as a credit. */
export class Columns {
  /** A table goes on after a break or on the next page, where a column may have nothing in it. */
  private last: Span[] = [];

  lay(lines: Piece[][]): string[] {
    const blocks: Piece[][][] = [];
    for (const [at, line] of lines.entries()) {
      const [own, above] = [joined(line), lines[at - 1]?.[0]];
      const step = (own.y - (above?.y ?? -Infinity)) / own.size;
      if (step > TABLE_BREAK || step < 0) blocks.push([]);
      blocks.at(-1)?.push(line);
    }
    return blocks.flatMap((block) => this.layBlock(block));
  }

  private layBlock(lines: Piece[][]): string[] {
    const rows = lines.map((line) => cellsOf(line, []));
    const wide = rows.filter((row) => row.length > 1);
    const own = columnsOf(lines.filter((_, at) => rows[at]?.[1]).map((line) => cellsOf(line, [], GAP_IN_TABLE)));
    const homes = own.map((column) => touched(column, this.last));
    const goesOn = homes.every((home) => home.length === 1) && new Set(homes.flat()).size === own.length;
    const columns = goesOn && own.length > 1 ? this.last : own;
    if (columns.length > 2) this.last = columns;

    const [first, last] = [rows.indexOf(wide[0] ?? []), rows.indexOf(wide.at(-1) ?? [])];
    return lines.map((line, at) => {
      const cells = cellsOf(line, columns);
      // Prose beside a table stays as it is, but a lone amount or the rest of a wrapped cell keeps its column.
      const isInTable =
        cells.length > 1 || (at > first && at <= last + 1 && touched(joined(line), columns).length === 1);
      if (!isInTable) return joined(line).text;
      const texts: string[] = [];
      for (const cell of cells) texts[Math.max(texts.length, touched(cell, columns)[0] ?? 0)] = cell.text;
      const all = Array.from({ length: Math.max(texts.length, columns.length) }, (_, column) => texts[column] ?? '');
      return (isRightToLeft(lines.flat()) ? all.reverse() : all).join('\t').replace(/\t+$/, '');
    });
  }
}

function touched(span: Span, columns: Span[]): number[] {
  return columns.flatMap(({ left, right }, at) => (span.left < right && left < span.right ? at : []));
}

/** A wide gap parts two cells, and so does a narrow one where a column begins. */
function cellsOf(line: Piece[], columns: Span[], least = WIDE_GAP): Piece[] {
  const cells: Piece[][] = [];
  for (const [at, piece] of line.entries()) {
    const before = line[at - 1];
    const gap = before ? gapBetween(before, piece) : Infinity;
    const isNext = (): boolean => {
      const [ended = Infinity, begun = -1] = [before && touched(before, columns).at(-1), touched(piece, columns)[0]];
      return begun > ended;
    };
    if (gap > least || (gap > NARROW_GAP && isNext())) cells.push([]);
    cells.at(-1)?.push(piece);
  }
  return cells.map(joined);
}

/** From left to right. Cells are in one column if they overlap, whether they are aligned left, right or centred. */
function columnsOf(rows: Piece[][]): Span[] {
  const columns: (Span & { rows: Set<number> })[] = [];
  // The fullest rows go first, so that a cell that spans two columns does not make one of them.
  for (const [row, cells] of [...rows.entries()].sort(([, a], [, b]) => b.length - a.length)) {
    for (const { left, right } of cells) {
      const [column, another] = touched({ left, right }, columns).map((at) => columns[at]);
      if (!column) columns.push({ left, right, rows: new Set([row]) });
      else if (!another && !column.rows.has(row)) {
        Object.assign(column, { left: Math.min(left, column.left), right: Math.max(right, column.right) });
        column.rows.add(row);
      }
    }
  }
  columns.sort((a, b) => a.left - b.left);

  // A heading on the left of its column may not reach the figures on the right, nor one in the middle either side.
  const most = Math.max(...rows.map(({ length }) => length));
  const header = rows.findIndex(({ length }) => length === most);
  for (const side of [-1, 1]) {
    for (let at = 0; at < columns.length; at++) {
      const [column, heading] = [columns[at], columns[at + side]];
      if (!column || column.rows.has(header) || heading?.rows.size !== 1 || !heading.rows.has(header)) continue;
      Object.assign(heading, {
        left: Math.min(column.left, heading.left),
        right: Math.max(column.right, heading.right),
        rows: new Set([...column.rows, ...heading.rows]),
      });
      columns.splice(at--, 1);
    }
  }
  return columns;
}
