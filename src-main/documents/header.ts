import { type Failure, scriptFailure } from '../../src-shared/failure';
import { isFigure, kindOf } from './cell-kind';
import { isHeaderLike, isRecordLike, signsOf } from './header-signs';
import { filled, isFilled, isSame, type Line, quoted, reach } from './line';

/** What a line is to the one below it. */
type Relation = 'header' | 'title' | 'upper-half' | 'unclear';

const SAMPLE_LINES = 100;
const MAX_TITLE_LINES = 20;
const UNIT = /^([([].*[)\]]|(in )?(\p{Sc}|%|EUR|USD|GBP|CHF|[mk]?g|[mck]?m|m?l|pcs|h))$/u;

/** The lines of the header, top down. `all` has no empty line, and at least one other. */
export function findHeader(all: readonly Line[]): Line[] {
  const lines = all.slice(0, SAMPLE_LINES);
  let at = pastPreamble(lines, firstWideLine(lines));
  let header = lines.slice(at, at + 1);

  // The upper half of a header can be as sparse as a title.
  const [above, first] = [lines[at - 1], lines[at]];
  if (above && first && !first.afterGap && filled(above).length > 1) {
    if (relationOf(above, first, lines.slice(at + 1)) === 'upper-half') header = [above, first];
  }
  for (let next; (next = lines[at + 1]) && at < MAX_TITLE_LINES; at++) {
    const relation = relationOf(joinedHeader(header), next, lines.slice(at + 2));
    if (relation === 'header') break;
    if (relation === 'unclear') throw unclear(joinedHeader(header), next);
    header = relation === 'title' ? [next] : [...header, next];
  }

  const whole = joinedHeader(header);
  const body = lines.slice(at + 1);
  const hasCorner = !isFilled(whole.cells[usedColumns(body)[0] ?? 0]) && kindOf(body[0]?.cells[0] ?? '') === 'word';
  if (isRecordLike(signsOf(whole, body)) && !(hasCorner && filled(whole).length > 2))
    throw scriptFailure(
      'bad-header',
      `seems to have no header: ${quoted(whole)} looks like a record.`,
      `Put the columns' names above it. Or give the option header (--header for a job): none, or ${whole.number} if that is the header.`,
    );
  return header;
}

/** A header of several lines as one: "Amount" over "Net" and "Tax" gives "Amount Net" and "Amount Tax". */
export function joinedHeader(header: readonly Line[]): Line {
  const [first = { number: 0, cells: [] }, ...others] = header;
  return others.reduce((upper, lower) => {
    let group = '';
    const cells = Array.from({ length: Math.max(upper.cells.length, lower.cells.length) }, (_, at) => {
      const [own = '', below = ''] = [upper.cells[at], lower.spread?.[at] ?? lower.cells[at]];
      // Where no merge says how far a name reaches, it reaches to the next.
      group = upper.spread?.[at] ?? (own || (below && group));
      const name = group === below ? below : `${group} ${below}`.trim();
      if (!below) group = '';
      return name;
    });
    return { number: upper.number, cells };
  }, first);
}

/** A line within the records that starts another table. */
export function secondHeader(body: readonly Line[], header: Line): Line | undefined {
  return body.find((line, at) => {
    if (!line.afterGap || at === 0 || at + 1 === body.length || body[at + 1]?.afterGap) return false;
    const [own, rest] = filled(line).length > 1 ? [line, at + 1] : [body[at + 1] ?? line, at + 2];
    if (isSame(own, header)) return false;
    const signs = signsOf(own, body.slice(rest, rest + SAMPLE_LINES));
    return isHeaderLike(signs) && signs.unlike + signs.names > 1;
  });
}

function unclear(upper: Line, lower: Line): Failure {
  const [top, bottom] = [upper.number, lower.number];
  return scriptFailure(
    'bad-header',
    `has an unclear header: ${quoted(lower)} may be the header, a part of it, or a record.`,
    `Leave one line of names above the records. Or give the option header (--header for a job): ${top}, ${bottom} or ${top}-${bottom}.`,
  );
}

/** Those that most records fill. */
function usedColumns(body: readonly Line[]): number[] {
  const columns = Array.from({ length: Math.max(0, ...body.map(reach)) }, (_, at) => at);
  return columns.filter((at) => body.filter(({ cells }) => isFilled(cells[at])).length * 2 > body.length);
}

function hasTwins(line: Line): boolean {
  return new Set(filled(line)).size < filled(line).length;
}

function relationOf(upper: Line, lower: Line, body: readonly Line[]): Relation {
  if (isSame(upper, lower)) return 'header';
  const used = usedColumns(body.length > 0 ? body : [lower]);
  const [own, signs] = [signsOf(upper, body), signsOf(lower, body)];
  // A name that is merged down is in both lines.
  const shared = used.filter((at) => isFilled(upper.cells[at]) && upper.cells[at] === lower.cells[at]);
  const upperGaps = used.filter((at) => !isFilled(upper.cells[at]));
  const lowerGaps = used.filter((at) => !isFilled(lower.cells[at]));
  // A table often leaves its corner empty.
  const hasInnerGaps = upperGaps.some((at) => at !== used[0]);
  const isGrouped = hasInnerGaps && lowerGaps.every((at) => !upperGaps.includes(at));
  const isNamed = signs.names * 2 > filled(lower).length;

  if (signs.alike > 0) return 'header';
  if (isGrouped && (shared.length > 0 || (upper.spread && lowerGaps.length > 0))) return 'upper-half';
  if (signs.unlike === 0 && !isNamed) {
    // All is words. A line that leaves columns unnamed above one that does not may be a title.
    const isOdd = hasInnerGaps && body.length > 1 && lowerGaps.length === 0 && own.names === 0;
    if (isOdd) return signs.names > 0 ? 'title' : 'unclear';
    return isGrouped && lowerGaps.includes(used[0] ?? 0) && body.length > 1 ? 'unclear' : 'header';
  }

  if (shared.length > 0 && signs.unlike > 0) return 'upper-half';
  if (isGrouped && lowerGaps.length > 0)
    return own.names > 0 || lowerGaps.length > 1 || hasTwins(lower) ? 'upper-half' : 'unclear';
  if (hasTwins(lower) && upperGaps.length > 0 && !hasTwins(joinedHeader([upper, lower]))) return 'upper-half';
  if (hasTwins(upper) && signs.unlike > 1 && !hasTwins(joinedHeader([upper, lower]))) return 'upper-half';
  if (
    lowerGaps.length === 0 &&
    (hasInnerGaps || (isNamed && (upperGaps.length > 0 || (own.names === 0 && signs.unlike > 0))))
  )
    return 'title';
  // One odd word, such as a size "M" above 38 and 40, does not make a record doubtful under a plain header.
  const isOdd = signs.unlike + signs.names > 1 || lowerGaps.includes(used[0] ?? 0) || own.names === 0;
  return isOdd || lower.cells.some((cell) => UNIT.test(cell)) ? 'unclear' : 'header';
}

/** Facts above a table, such as an account and a period, can be as wide as the table. */
function pastPreamble(lines: readonly Line[], from: number): number {
  const found = lines.findIndex((line, at) => {
    if (at <= from || at > MAX_TITLE_LINES || filled(line).length < 2) return false;
    const [first = line, ...between] = lines.slice(from, at);
    const isWider = [first, ...between].every((other) => filled(other).length < filled(line).length);
    if (!(line.afterGap || (isWider && between.length > 0))) return false;
    const [signs, own] = [signsOf(line, lines.slice(at + 1)), signsOf(first, between)];
    const isTable = own.names > 1 || (between.length > 1 && isHeaderLike(own));
    return isHeaderLike(signs) && (isWider ? !isTable || signs.names > 0 : !isTable && signs.unlike + signs.names > 1);
  });
  return Math.max(from, found);
}

/** Passes over the lines that are too sparse for a header, which may itself leave a column unnamed. */
function firstWideLine(lines: readonly Line[]): number {
  const width = Math.max(...lines.map((line) => filled(line).length));
  const farthest = Math.max(...lines.map(reach));
  const gapAfter = (at: number): boolean => lines[at + 1]?.afterGap === true;

  if (width === 1) {
    // Only a comment sign or an empty line can set a title apart from a list of one column.
    const gap = lines.findIndex((_, at) => gapAfter(at));
    const isTitle = gap >= 0 && gap < 3 && lines.length - gap > 3 && !lines.some((_, at) => at > gap && gapAfter(at));
    const uncommented = lines.findIndex((line) => !filled(line)[0]?.startsWith('# '));
    return isTitle ? gap + 1 : Math.max(0, uncommented);
  }

  const index = lines.findIndex((line, at) => {
    const values = filled(line);
    if (values.length === width) return true;
    const reachesEdge = reach(line) === farthest;
    if (values.length === 1) return width === 2 && reachesEdge;
    if (gapAfter(at)) return false;
    const isNote = values.some((value) => /^#|:$/.test(value) || isFigure(value));
    // Words directly above figures are their header, however few.
    const next = lines[at + 1]?.cells.filter(isFilled) ?? [];
    if (!isNote && next.length === width && next.some(isFigure)) return true;
    if (reachesEdge) return values.length * 2 > width;
    const longer = lines.filter((other) => reach(other) > line.cells.length);
    return !isNote && longer.length * 2 < lines.length - at && values.length * 2 > width;
  });

  // In a list of one column, a lone remark beside it is not the header.
  const below = lines.slice(index + 1);
  const isRemark = below.length > 0 && below.every((line) => filled(line).length === 1) && index > 1;
  return index < 0 || index > MAX_TITLE_LINES || isRemark ? 0 : index;
}
