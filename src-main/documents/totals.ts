import { scriptFailure } from '../../src-shared/failure';
import type { TableOptions } from '../../src-shared/reading';
import { isFigure, kindOf, numberIn } from './cell-kind';
import { filled, isFilled, type Line, quoted } from './line';

type Verdict = 'record' | 'extra' | 'doubtful';

const WORDS = [
  '(grand |sub[- ]?|sous[- ])?total(s|e|es|i|en|t|ă)?|totaa?l|subtotaal|totaux|totais|sum|summa|suma|soma|somme|somma',
  '(gesamt|zwischen|end)?summe|(ins)?gesamt|gesamtbetrag|(gesamt|teil)?ergebnis|eindtotaal|i alt|yhteensä|razem|ogółem',
  'celkem|spolu|összesen|(genel |ara )?toplam|σύνολο|итого?|всего|разом|усього|jumlah|tổng( cộng)?|المجموع|الإجمالي|סה"כ',
].join('|');
/** These scripts put no space around a word. */
const UNSPACED = '[合总總小共累]\\s*[计計]|总和|汇总|総計|集計|합\\s*계|총\\s*계|소\\s*계|รวม';
/** Too common in names to count as a part of one. */
const ALONE = 'average|mean|count|overall|(opening|closing) balance|(amount|balance) due|durchschnitt|moyenne|Σ';
const LABEL = new RegExp(`^\\P{L}*(${WORDS}|${UNSPACED}|${ALONE})[\\s:：.*=-]*$`, 'iu');
const IN_LABEL = new RegExp(`(?<!\\p{L})(${WORDS})(?!\\p{L})|${UNSPACED}`, 'iu');
/** What an invoice adds below its subtotal. */
const CHARGE = /\b(vat|tax|gst|mwst|ust|tva|iva|btw|shipping|postage|discount|rabatt|versand)\b/i;
const NOTE =
  /^[#*†]|^[-=_\s]{3,}$|[:：]|^\(?\d+ (rows?|records?|items?)\b|^(generated|exported|printed|page \d|end of)\b/i;
/** How many records show which columns a record fills, and how many totals a larger one may span. */
const RECENT = 20;
const MAX_GROUPS = 200;

/** The lines that are records, without totals, subtotals and closing notes. */
export function withoutTotals(body: readonly Line[], choice: TableOptions['totals']): readonly Line[] {
  if (choice === 'include') return body;
  const judge = new Judge(body);
  const remarks = remarksBelow(body);
  for (const [at, line] of body.entries()) {
    const own = judge.verdictOn(line, at);
    const verdict = own === 'record' && remarks.has(line) ? 'doubtful' : own;
    if (verdict === 'doubtful' && choice === undefined)
      throw scriptFailure(
        'unclear-total',
        `has a line that may be a total or a note and not a record: ${quoted(line)}.`,
        'Give the option totals (--totals for a job): skip leaves out all such lines, and include keeps them.',
      );
    judge.take(line, verdict);
  }
  return judge.records;
}

/** Lone values that part the records into sections, from the very first line on. */
function headingsIn(body: readonly Line[]): Set<Line> {
  const widthAt = (at: number): number => body[at]?.cells.filter(isFilled).length ?? 0;
  if (widthAt(0) !== 1) return new Set();
  const places = body.flatMap((_, at) => (widthAt(at) === 1 ? at : []));
  const isRegular = places.length > 1 && places.every((at) => widthAt(at + 1) > 2);
  return new Set(isRegular ? places.flatMap((at) => body[at] ?? []) : []);
}

/** Short lines at the very end, if one of them lacks what every record begins with or has words where those have figures. */
function remarksBelow(body: readonly Line[]): Set<Line> {
  const widths = body.slice(-2 * RECENT).map((line) => filled(line).length);
  const usual = widths.sort((a, b) => a - b)[Math.floor(widths.length * 0.75)] ?? 0;
  const end = body.findLastIndex((line) => filled(line).length > usual / 2) + 1;
  const [records, short] = [body.slice(Math.max(0, end - RECENT), end), body.slice(end)];
  const isMisfit = ({ cells, sums }: Line): boolean =>
    !sums &&
    ((!cells[0] && !cells.some(isFigure) && records.every((record) => record.cells[0])) ||
      cells.some(
        (cell, column) =>
          kindOf(cell) === 'word' && !IN_LABEL.test(cell) && records.every((record) => isFigure(record.cells[column])),
      ));
  return new Set(records.length > 1 && short.some(isMisfit) ? short : []);
}

/** Goes down the lines. A word alone does not make a total, since a firm can be called Total. */
class Judge {
  readonly records: Line[] = [];
  /** How many records there were at the start, and at each total since. */
  private readonly groupStarts = [0];
  /** By column and decimal sign: the sum of the first n records, for each n. Filled only as far as it is needed. */
  private readonly sums = new Map<string, number[]>();
  /** Below this, no line has more than one value. */
  private readonly lastWide: number;
  private readonly headings: ReadonlySet<Line>;
  private isAfterExtra = false;

  constructor(private readonly body: readonly Line[]) {
    this.lastWide = body.findLastIndex((line) => filled(line).length > 1);
    this.headings = headingsIn(body);
  }

  take(line: Line, verdict: Verdict): void {
    this.isAfterExtra = verdict !== 'record';
    if (verdict === 'record') this.records.push(line);
    else this.groupStarts.push(this.records.length);
  }

  verdictOn(line: Line, at: number): Verdict {
    if (this.headings.has(line)) return 'doubtful';
    const gap = this.firstGap(line, at);
    const isSparse = gap !== undefined;
    const isLast = at >= this.lastWide;
    const standsOut = isSparse || isLast || line.sums || line.spread || this.isAfterExtra;
    if (!standsOut && !line.cells.some((cell) => IN_LABEL.test(cell))) return 'record';

    const values = filled(line);
    const words = values.filter((cell) => !['number', 'date', 'nothing'].includes(kindOf(cell)));
    const [label = ''] = words;
    const isTotal = LABEL.test(label);
    const isLabelled = isTotal || IN_LABEL.test(label);
    if (line.sums) return isLabelled || isSparse ? 'extra' : 'doubtful';
    if (!values.some((cell) => kindOf(cell) === 'number'))
      return this.verdictOnWords(line, at, isTotal && (isSparse || isLast));

    const isBare = words.length <= 1;
    // A sum stands to the right of its label or of a gap. To the left, 3 may just be the number after 1 and 2.
    const named = line.cells.findIndex((cell) => LABEL.test(cell) || IN_LABEL.test(cell));
    const span = this.recordsSummed(line, at, Math.min(gap ?? Infinity, named < 0 ? Infinity : named));
    if (isLabelled && span > 0) {
      const ofGroup = this.records.at(-1)?.cells.some((cell) => cell && cell !== label && label.includes(cell));
      if ((isTotal && (isSparse || span > 1)) || (isBare && (isSparse || ofGroup))) return 'extra';
      if (isBare || isSparse || span > 1) return 'doubtful';
    }
    if (isTotal && (isSparse || isLast)) return 'doubtful';
    const hasFigure = line.cells.slice(named).some((cell) => kindOf(cell) === 'number');
    if (isLabelled && isSparse && isBare && hasFigure) return 'doubtful';
    // The label may stand beside the name of its group.
    if (words.slice(1).some((word) => LABEL.test(word)) && span > 0) return isSparse || span > 1 ? 'extra' : 'doubtful';
    if (isSparse && span > 1 && words.length === 0)
      return isLast && !line.cells[0] && values.every((cell) => kindOf(cell) !== 'date') ? 'extra' : 'doubtful';
    if (this.isAfterExtra && isBare && (isSparse || CHARGE.test(label))) return 'doubtful';
    // Such as "All towns".
    return isSparse && isBare && span > 1 && isLast ? 'doubtful' : 'record';
  }

  private verdictOnWords(line: Line, at: number, isTotal: boolean): Verdict {
    const [text = '', ...others] = filled(line);
    if (others.length > 0) {
      const isClosingNote =
        at === this.lastWide && this.firstGap(line, at) !== undefined && (line.afterGap || this.isAfterExtra);
      return isTotal || (isClosingNote && NOTE.test(text)) ? 'doubtful' : 'record';
    }
    // In a list of one column, every line is this short.
    if (this.lastWide < 0) return isTotal || (LABEL.test(text) && at === this.body.length - 1) ? 'doubtful' : 'record';
    const isAcross = (line.spread?.filter(isFilled).length ?? 0) > 1;
    if (at < this.lastWide) return isAcross || isTotal || text.startsWith('# ') ? 'doubtful' : 'record';
    const isApart = line.afterGap === true || this.isAfterExtra;
    const isNote = NOTE.test(text) && kindOf(text) !== 'date' && kindOf(text) !== 'address';
    if (isAcross || (isApart && (isNote || isTotal || text.split(' ').length > 4))) return 'extra';
    return isApart || isNote || isTotal ? 'doubtful' : 'record';
  }

  /** A column that it leaves empty, and that the records around it all fill. */
  private firstGap({ cells }: Line, at: number): number | undefined {
    const model = this.records.at(-1) ?? this.body[at + 1];
    const gaps = model?.cells.flatMap((cell, column) => (cell && !cells[column] ? column : [])) ?? [];
    if (gaps.length === 0) return undefined;
    const near = this.records.length > 0 ? this.records.slice(-RECENT) : this.body.slice(at + 1, at + 1 + RECENT);
    return gaps.find((column) => near.every((other) => other.cells[column]));
  }

  /** How many records one of its numbers is the sum of: those since a total or the top, or all below a first line. */
  private recordsSummed({ cells }: Line, at: number, after: number): number {
    const count = this.records.length;
    const starts = [0, ...this.groupStarts.slice(-MAX_GROUPS)].filter((start) => start < count);
    let most = 0;
    for (const [column, cell] of cells.entries()) {
      for (const point of column > after ? (['.', ','] as const) : []) {
        const value = numberIn(cell, point);
        // Zero is the sum of too many things.
        if (!value) continue;
        const fits = (sum: number): boolean => Math.abs(sum - value) < 0.0051;
        if (at === 0) {
          const below = this.body.slice(1).map((line) => numberIn(line.cells[column] ?? '', point) || 0);
          if (fits(below.reduce((a, b) => a + b, 0))) most = below.length;
        }
        const sums = this.sumsOf(column, point);
        const start = starts.find((from) => fits((sums[count] ?? 0) - (sums[from] ?? 0)));
        most = Math.max(most, count - (start ?? count));
      }
    }
    return most;
  }

  private sumsOf(column: number, point: '.' | ','): number[] {
    const sums = this.sums.get(column + point) ?? [0];
    this.sums.set(column + point, sums);
    for (const { cells } of this.records.slice(sums.length - 1))
      sums.push((sums.at(-1) ?? 0) + (numberIn(cells[column] ?? '', point) || 0));
    return sums;
  }
}
