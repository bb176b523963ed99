import type { Archive } from './archive';
import { listLabels, type ListPlace } from './list-labels';

const CHARACTERS: Record<string, string> = { tab: '\t', ptab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' };
/** Tracked deletions, former formatting, the second copy of a text box, and pronunciation guides. */
const UNSEEN = new Set(['del', 'moveFrom', 'pPrChange', 'Fallback', 'rt']);

/** Headers, body, notes and footers: a line for each paragraph or table row, with tabs between cells. */
export function docxText(archive: Archive, main: string): string {
  const labelOf = listLabels(archive, main);
  // A note's id is not its number, which counts references from the start of the text.
  const notes = new Map<string, number>();
  const numberOf = (note: string): number => notes.get(note) ?? notes.set(note, notes.size + 1).size;
  const relations = archive.relations(main);
  const partsOf = (type: string): string[] => relations.filter((one) => one.type === type).map(({ part }) => part);
  const parts = [...partsOf('header'), main, ...['footnotes', 'endnotes', 'footer'].flatMap(partsOf)];
  // The first, odd and even pages often have the same header.
  const texts = new Set(
    parts.map((part) => linesOf(archive, part, labelOf, numberOf).join('\n').replace(/^\n+/, '').trimEnd()),
  );
  return [...texts].flatMap((text) => (text ? `${text}\n` : [])).join('\n');
}

function linesOf(
  archive: Archive,
  part: string,
  labelOf: (place: ListPlace) => string,
  numberOf: (note: string) => number,
): string[] {
  // Stacks, as a cell can hold a table and a paragraph a text box.
  const blocks: string[][] = [[]];
  const rows: string[][] = [];
  const paragraphs: { text: string; place: ListPlace }[] = [];
  const spans: number[] = [];
  const isSeen = (parents: readonly string[]): boolean => !parents.some((name) => UNSEEN.has(name));
  let noteId: string | undefined;

  archive.walk(part, {
    open(element, { val, id }, parents) {
      if (!isSeen(parents)) return;
      if (element === 'p') paragraphs.push({ text: '', place: {} });
      if (element === 'tr') rows.push([]);
      if (element === 'tc') blocks.push([]);
      if (element === 'tc') spans.push(1);
      if (element === 'gridSpan') spans[spans.length - 1] = Math.min(Number(val) || 1, 64);
      if (element === 'footnote' || element === 'endnote') noteId = id;
      const paragraph = paragraphs.at(-1);
      if (!paragraph) return;
      if (element === 'pStyle') paragraph.place.style = val;
      if (element === 'numId') paragraph.place.list = val;
      if (element === 'ilvl') paragraph.place.level = Number(val);
      const [, note] = /^(foot|end)noteRef(?:erence)?$/.exec(element) ?? [];
      if (note) paragraph.text += `[${numberOf(`${note} ${id ?? noteId}`)}]`;
      if (parents.at(-1) === 'r' && Object.hasOwn(CHARACTERS, element)) paragraph.text += CHARACTERS[element];
    },
    text(text, parents) {
      const paragraph = paragraphs.at(-1);
      if (paragraph && parents.at(-1) === 't' && isSeen(parents)) paragraph.text += text;
    },
    close(element, parents) {
      if (!isSeen(parents)) return;
      const paragraph = element === 'p' && paragraphs.pop();
      if (paragraph) blocks.at(-1)?.push(labelOf(paragraph.place) + paragraph.text);
      if (element === 'tr') blocks.at(-1)?.push(rows.pop()?.join('\t') ?? '');
      if (element !== 'tc') return;
      const cell = (blocks.pop() ?? [])
        .join(' ')
        .replace(/[\t\n]+/g, ' ')
        .trim();
      rows.at(-1)?.push(cell + '\t'.repeat((spans.pop() ?? 1) - 1));
    },
  });
  return blocks.flat();
}
