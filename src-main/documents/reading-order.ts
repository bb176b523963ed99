/** Text on one baseline. `y` grows downwards, and `size` is the font's. */
export interface Piece {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
}

/** Pieces on one line, from left to right, and what they make together. */
interface Run extends Piece {
  pieces: Piece[];
}

/** A column of prose has at least so many lines of so many characters; the columns of a table or form seldom do. */
const PROSE_LINES = 3;
const PROSE_LENGTH = 24;
export const WIDE_GAP = 1.2;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/gu;

/** A page's lines from top to bottom, whatever order they were drawn in; columns of prose one after the other. */
export function inReadingOrder(drawn: Piece[]): Piece[][] {
  const runs: Piece[][] = [];
  for (const piece of drawn) {
    const run = runs.at(-1);
    const last = run?.at(-1);
    // A table is drawn across its rows and columns of prose are not, which is how they differ.
    if (run && last && onOneLine(last, piece) && piece.left >= last.left) run.push(piece);
    else runs.push([piece]);
  }
  return readBlock(runs.map((pieces) => ({ ...joined(pieces), pieces })).sort((a, b) => a.y - b.y));
}

export function onOneLine(a: Piece, b: Piece): boolean {
  return Math.abs(a.y - b.y) < Math.max(a.size, b.size) / 2;
}

/** In sizes of the font. */
export function gapBetween(left: Piece, right: Piece): number {
  return (right.left - left.right) / Math.max(left.size, right.size);
}

export function isRightToLeft(pieces: Piece[]): boolean {
  const all = pieces.map(({ text }) => text).join('');
  return (all.match(RIGHT_TO_LEFT)?.length ?? 0) > all.length / 2;
}

/** A wide gap becomes a tab, so that the cells of a table stay apart. */
export function joined(pieces: Piece[]): Piece {
  const backwards = isRightToLeft(pieces);
  return pieces.reduce((line, next) => {
    const gap = gapBetween(line, next);
    const between = gap > WIDE_GAP ? '\t' : gap > 0.12 ? ' ' : '';
    const text = backwards ? next.text + between + line.text : line.text + between + next.text;
    return { ...(next.size > line.size ? next : line), text, left: line.left, right: Math.max(line.right, next.right) };
  });
}

function isProse(runs: Piece[]): boolean {
  const long = runs.filter(
    ({ text, left, right, size }) => !text.includes('\t') && right - left >= (PROSE_LENGTH * size) / 2.5,
  );
  return long.length >= Math.max(PROSE_LINES, runs.length / 3);
}

/** `runs` are sorted from top to bottom. */
function readBlock(runs: Run[]): Piece[][] {
  const edges = [...new Set(runs.map(({ left }) => Math.floor(left)))].sort((a, b) => a - b);
  for (const gutter of edges) {
    // Headings and footers cross the gutter; columns lie between two runs that do.
    const crossing = runs.flatMap(({ left, right }, index) => (left < gutter && right > gutter ? index : []));
    let start = 0;
    for (const end of [...crossing, runs.length]) {
      const band = runs.slice(start, end);
      const [left, right] = [band.filter((run) => run.left < gutter), band.filter((run) => run.left >= gutter)];
      if (isProse(left) && isProse(right))
        return [runs.slice(0, start), left, right, runs.slice(end)].flatMap(readBlock);
      start = end + 1;
    }
  }

  const lines: [Run, ...Run[]][] = [];
  for (const run of runs) {
    const line = lines.at(-1);
    if (line && onOneLine(line[0], run)) line.push(run);
    else lines.push([run]);
  }
  return lines.map((line) => line.sort((a, b) => a.left - b.left).flatMap(({ pieces }) => pieces));
}
