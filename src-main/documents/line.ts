/** A row of a sheet or a record of a CSV file, with the number that an editor shows for it. */
export interface Line {
  number: number;
  /** In a CSV file a value with line breaks makes a record end further down. */
  lastNumber?: number;
  cells: string[];
  /** The cells again, with a value that is merged across columns in each of them. Only a sheet knows. */
  spread?: string[];
  hidden?: boolean;
  /** It has a formula that adds up its own column. */
  sums?: boolean;
  /** An empty line sets it apart from the line above. */
  afterGap?: boolean;
}

export function isFilled(cell: string | undefined): cell is string {
  return cell !== undefined && cell.trim() !== '';
}

export function filled({ cells }: Line): string[] {
  return cells.filter(isFilled);
}

/** The number of the last column that has a value. */
export function reach({ cells }: Line): number {
  return cells.findLastIndex(isFilled) + 1;
}

export function isSame(a: Line, b: Line): boolean {
  return a.cells.every((cell, at) => cell === (b.cells[at] ?? '')) && reach(a) === reach(b);
}

/** For a message. */
export function quoted(line: Line): string {
  const text = filled(line).join(', ').replace(/\s+/g, ' ');
  return `line ${line.number} (${JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text)})`;
}
