import { CFB } from '@e965/xlsx';

/** What SheetJS reads of a binary workbook but does not pass on. */
interface XlsFacts {
  /** The place of the sheet that was left open. */
  open?: number;
  /** As "sheet row column". */
  struck: Set<string>;
}

interface Container {
  read(bytes: Buffer, options: { type: 'buffer' }): object;
  find(file: object, name: string): { content: Uint8Array } | null;
}

/** The records' numbers in [MS-XLS]. */
const [WINDOW, FONT, STYLE, SHEET, RUN_OF_NUMBERS] = [0x3d, 0x31, 0xe0, 0x85, 0xbd];
const CELLS = new Set([0x06, 0xfd, 0x203, 0x204, 0x205, 0x27e]);
const STRUCK = 0x08;

export function xlsFacts(bytes: Buffer): XlsFacts {
  const container = CFB as Container;
  const file = container.read(bytes, { type: 'buffer' });
  const stream = Buffer.from((container.find(file, 'Workbook') ?? container.find(file, 'Book'))?.content ?? []);
  const facts: XlsFacts = { struck: new Set() };
  const [fonts, styles, starts]: [boolean[], boolean[], number[]] = [[], [], []];
  let sheet = -1;
  for (let at = 0; at + 4 <= stream.length; at += 4 + stream.readUInt16LE(at + 2)) {
    const [type, length] = [stream.readUInt16LE(at), stream.readUInt16LE(at + 2)];
    const word = (nth: number): number => stream.readUInt16LE(at + 4 + 2 * nth);
    const note = (column: number, style: number): unknown =>
      styles[style] && facts.struck.add(`${sheet} ${word(0)} ${column}`);
    if (starts.includes(at)) sheet = starts.indexOf(at);
    if (type === WINDOW) facts.open ??= word(5);
    if (type === SHEET) starts.push(stream.readUInt32LE(at + 4));
    // There is no font number 4.
    if (type === FONT) fonts[fonts.length === 4 ? 5 : fonts.length] = (word(1) & STRUCK) !== 0;
    if (type === STYLE) styles.push(fonts[word(0)] === true);
    if (CELLS.has(type)) note(word(1), word(2));
    if (type === RUN_OF_NUMBERS)
      for (let nth = 0; nth < (length - 6) / 6; nth++) note(word(1) + nth, word(2 + 3 * nth));
  }
  return facts;
}
