import type { Archive } from './archive';
import { listLabels, type ListPlace } from './list-labels';
import { isOn, styleOf } from './run-properties';
import { inherited, mended, type NamedStyle, styled, type TextStyle, tickBox } from './text-style';

const CHARACTERS: Record<string, string> = { tab: '\t', ptab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' };
/** Tracked deletions, former formatting, the second copy of a text box, and pronunciation guides. */
const UNSEEN = new Set(['del', 'moveFrom', 'pPrChange', 'rPrChange', 'Fallback', 'rt']);
/** What stands before and after the parts of an equation. */
const EQUATION: Record<string, [string, string]> = {
  num: ['(', ')'],
  den: ['/(', ')'],
  rad: ['√(', ')'],
  d: ['(', ')'],
};

type Styles = Map<string | undefined, NamedStyle & { place: ListPlace }>;

/** What all the parts of a document share. */
interface Shared {
  labelOf: (place: ListPlace) => string;
  numberOf: (note: string) => number;
  styles: Styles;
}

/**
 * Headers, body, notes and footers: a line for each paragraph or table row, with tabs between cells. Mammoth would read
 * 5 μg as 5 mg, show hidden text, and lose headers, equations and list numbers.
 */
export function docxText(archive: Archive, main: string): string {
  // A note's id is not its number, which counts references from the start of the text.
  const notes = new Map<string, number>();
  const numberOf = (note: string): number => notes.get(note) ?? notes.set(note, notes.size + 1).size;
  const shared = { labelOf: listLabels(archive, main), numberOf, styles: namedStyles(archive, main) };
  const relations = archive.relations(main);
  const partsOf = (type: string): string[] => relations.filter((one) => one.type === type).map(({ part }) => part);
  const parts = [...partsOf('header'), main, ...['footnotes', 'endnotes', 'footer'].flatMap(partsOf)];
  // The first, odd and even pages often have the same header.
  const texts = new Set(parts.map((part) => linesOf(archive, part, shared).join('\n').replace(/^\n+/, '').trimEnd()));
  return [...texts].flatMap((text) => (text ? `${text}\n` : [])).join('\n');
}

function namedStyles(archive: Archive, main: string): Styles {
  const styles: Styles = new Map();
  let style: NamedStyle & { place: ListPlace } = { own: {}, place: {} };
  archive.walkRelated(main, 'styles', {
    open(element, attributes, parents) {
      if (element === 'style') styles.set(attributes.styleId, (style = { own: {}, place: {} }));
      if (element === 'basedOn') style.parent = attributes.val;
      if (element === 'numId') style.place.list = attributes.val;
      if (element === 'ilvl') style.place.level = Number(attributes.val);
      if (parents.at(-1) === 'rPr' && parents.at(-2) === 'style')
        Object.assign(style.own, styleOf(element, attributes));
    },
  });
  return styles;
}

/** A tick box or a drop-down list of a form, which has no text of its own. */
class FormField {
  private kind = '';
  private value = '0';
  private readonly entries: string[] = [];

  take(element: string, value: string | undefined): void {
    if (element === 'checkBox' || element === 'ddList') this.kind = element;
    if (element === 'checked' || element === 'result') this.value = value ?? '1';
    if (element === 'default' && this.kind === 'checkBox') this.value = value ?? '1';
    if (element === 'listEntry') this.entries.push(value ?? '');
  }

  text(): string {
    if (this.kind === 'checkBox') return tickBox(isOn(this.value));
    return this.entries[Number(this.value)] ?? '';
  }
}

function linesOf(archive: Archive, part: string, { labelOf, numberOf, styles }: Shared): string[] {
  // Stacks, as a cell can hold a table and a paragraph a text box.
  const blocks: string[][] = [[]];
  const rows: string[][] = [];
  const paragraphs: { text: string; style?: string; place: ListPlace }[] = [];
  const spans: number[] = [];
  let noteId: string | undefined;
  let run: TextStyle = {};
  let field = new FormField();

  archive.walk(part, {
    unseen: UNSEEN,
    open(element, attributes, parents) {
      const { val, id, font, char = '' } = attributes;
      if (element === 'p') paragraphs.push({ text: '', place: {} });
      if (element === 'tr') rows.push([]);
      if (element === 'gridBefore') rows.at(-1)?.push(...Array<string>(Math.min(Number(val) || 0, 64)).fill(''));
      if (element === 'tc') blocks.push([]);
      if (element === 'tc') spans.push(1);
      if (element === 'gridSpan') spans[spans.length - 1] = Math.min(Number(val) || 1, 64);
      if (element === 'footnote' || element === 'endnote') noteId = id;
      const paragraph = paragraphs.at(-1);
      if (!paragraph) return;
      if (element === 'pStyle') paragraph.style = val;
      if (element === 'numId') paragraph.place.list = val;
      if (element === 'ilvl') paragraph.place.level = Number(val);
      if (element === 'r') run = { ...inherited(styles, paragraph.style), ...placeInEquation(parents) };
      if (parents.at(-1) === 'rPr' && parents.at(-2) === 'r')
        Object.assign(run, element === 'rStyle' ? inherited(styles, val) : styleOf(element, attributes));
      if (element === 'sym') paragraph.text += styled(String.fromCharCode(parseInt(char, 16)), { ...run, font });
      if (element === 'ffData') field = new FormField();
      if (parents.includes('ffData')) field.take(element, val);
      if (parents.includes('oMath')) paragraph.text += EQUATION[element]?.[0] ?? '';
      const [, note] = /^(foot|end)noteRef(?:erence)?$/.exec(element) ?? [];
      if (note) paragraph.text += `[${numberOf(`${note} ${id ?? noteId}`)}]`;
      if (parents.at(-1) === 'r' && Object.hasOwn(CHARACTERS, element)) paragraph.text += CHARACTERS[element];
    },
    text(text, parents) {
      const paragraph = paragraphs.at(-1);
      if (paragraph && parents.at(-1) === 't') paragraph.text += styled(text, run);
    },
    close(element, parents) {
      const current = paragraphs.at(-1);
      if (current && element === 'ffData') current.text += field.text();
      if (current && parents.includes('oMath')) current.text += EQUATION[element]?.[1] ?? '';
      const paragraph = element === 'p' && paragraphs.pop();
      if (paragraph)
        blocks
          .at(-1)
          ?.push(labelOf({ ...styles.get(paragraph.style)?.place, ...paragraph.place }) + mended(paragraph.text));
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

function placeInEquation(parents: readonly string[]): TextStyle {
  const position = parents.findLast((name) => name === 'sup' || name === 'sub');
  return position ? { position: position === 'sup' ? 'super' : 'sub' } : {};
}
