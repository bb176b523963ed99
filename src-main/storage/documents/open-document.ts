import type { Archive, Attributes } from './archive';
import { checkLength, encrypted } from './limits';
import type { Cells, Sheet } from './workbook';

const CONTENT = 'content.xml';
const PARAGRAPHS = new Set(['p', 'h']);
const CELLS = new Set(['table-cell', 'covered-table-cell']);
/** Deleted text that is tracked, comments, and pronunciation guides. */
const UNSEEN = new Set(['tracked-changes', 'annotation', 'ruby-text', 'desc', 'title']);
const CHARACTERS: Record<string, string> = { tab: '\t', 'line-break': '\n', s: ' ' };

/** What the package says that it holds, such as `spreadsheet`. Undefined for any other archive. */
export function openDocumentKind(archive: Archive): string | undefined {
  const manifest = 'META-INF/manifest.xml';
  let kind: string | undefined;
  let isEncrypted = false;
  if (!archive.has(manifest)) return undefined;
  archive.walk(manifest, {
    open(element, attributes) {
      isEncrypted ||= element === 'encryption-data';
      if (attributes['full-path'] === '/') kind = /\.opendocument\.([a-z]+)/.exec(attributes['media-type'] ?? '')?.[1];
    },
  });
  if (isEncrypted) throw encrypted();
  return kind;
}

function timesOf(count: string | undefined): number {
  const times = Math.max(1, Math.floor(Number(count)) || 1);
  checkLength(times);
  return times;
}

interface Reader {
  open?(element: string, attributes: Attributes, parents: readonly string[]): void;
  paragraph(text: string, parents: readonly string[]): void;
  close?(element: string, parents: readonly string[]): void;
}

/** Walks what a reader would see, and puts each paragraph together. */
function read(archive: Archive, reader: Reader): void {
  // A stack, as a paragraph can hold a note or a text box.
  const paragraphs: string[] = [];
  let length = 0;
  const add = (text: string): void => {
    if (paragraphs.length === 0) return;
    checkLength((length += text.length));
    paragraphs[paragraphs.length - 1] += text;
  };
  const isSeen = (parents: readonly string[]): boolean => !parents.some((name) => UNSEEN.has(name));
  archive.walk(CONTENT, {
    open(element, attributes, parents) {
      if (!isSeen(parents)) return;
      if (PARAGRAPHS.has(element)) paragraphs.push('');
      if (Object.hasOwn(CHARACTERS, element)) add(CHARACTERS[element]?.repeat(timesOf(attributes.c)) ?? '');
      reader.open?.(element, attributes, parents);
    },
    text(text, parents) {
      // The format writes every space after the first as an element.
      const plain = text.replace(/[ \t\r\n]+/g, ' ');
      if (isSeen(parents)) add(parents.at(-1) === 'note-citation' ? `[${plain}]` : plain);
    },
    close(element, parents) {
      if (!isSeen(parents)) return;
      if (PARAGRAPHS.has(element)) reader.paragraph(paragraphs.pop() ?? '', parents);
      reader.close?.(element, parents);
    },
  });
}

/** A line for each paragraph or table row, with tabs between cells, and then the notes. */
export function openDocumentText(archive: Archive): string {
  const blocks: string[][] = [[]];
  const rows: string[][] = [];
  const notes: string[] = [];
  read(archive, {
    open(element) {
      if (element === 'table-row') rows.push([]);
      if (CELLS.has(element)) blocks.push([]);
    },
    paragraph: (text, parents) => (parents.includes('note-body') ? notes : blocks.at(-1))?.push(text),
    close(element) {
      if (CELLS.has(element)) rows.at(-1)?.push((blocks.pop() ?? []).join(' ').replace(/[\t\n]+/g, ' '));
      if (element === 'table-row') blocks.at(-1)?.push(rows.pop()?.join('\t') ?? '');
    },
  });
  const text = [...blocks.flat(), ...notes].join('\n').trimEnd();
  return text && `${text}\n`;
}

/** The file holds each cell's text as it was shown, and writes equal neighbours once, with their number. */
export function openDocumentSheets(archive: Archive): Sheet[] {
  const sheets: Sheet[] = [];
  const hiddenStyles = new Set<string | undefined>();
  let style: string | undefined;
  let cells: Cells = { rows: [], width: 0 };
  let row = { at: 0, times: 1, texts: [] as string[] };
  let cell = { at: 0, times: 1, lines: [] as string[], bare: '' };
  let characters = 0;
  read(archive, {
    open(element, attributes, parents) {
      if (element === 'style') style = attributes.name;
      if (element === 'table-properties' && attributes.display === 'false') hiddenStyles.add(style);
      if (element === 'table' && parents.at(-1) === 'spreadsheet') {
        const own = (cells = { rows: [], width: 0 });
        sheets.push({
          name: attributes.name ?? '',
          hidden: hiddenStyles.has(attributes['style-name']),
          cells: () => own,
        });
        row.at = 0;
      }
      if (element === 'table-row') {
        row = { at: row.at, times: timesOf(attributes['number-rows-repeated']), texts: [] };
        cell.at = 0;
      }
      if (!CELLS.has(element)) return;
      // A program other than a spreadsheet may write the value alone.
      const bare = attributes.value ?? attributes['date-value'] ?? attributes['string-value'] ?? '';
      cell = { at: cell.at, times: timesOf(attributes['number-columns-repeated']), lines: [], bare };
    },
    paragraph: (text, parents) => CELLS.has(parents.at(-1) ?? '') && cell.lines.push(text),
    close(element) {
      if (CELLS.has(element)) {
        const text = cell.lines.join('\n') || cell.bare;
        const end = cell.at + cell.times;
        if (text) {
          cells.width = Math.max(cells.width, end);
          characters += text.length * cell.times * row.times;
          checkLength(characters + (row.at + row.times) * cells.width);
          for (let column = cell.at; column < end; column++) row.texts[column] = text;
        }
        cell.at = end;
      }
      if (element !== 'table-row') return;
      if (row.texts.length > 0) for (let nth = 0; nth < row.times; nth++) cells.rows[row.at + nth] = row.texts;
      row.at += row.times;
    },
  });
  return sheets;
}
