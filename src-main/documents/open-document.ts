import type { Archive, Attributes } from './archive';
import { checkLength, encrypted } from './limits';
import { inherited, mended, type NamedStyle, styled, type TextStyle, tickBox } from './text-style';

const CONTENT = 'content.xml';
const STYLES = 'styles.xml';
const PARAGRAPHS = new Set(['p', 'h']);
export const CELLS = new Set(['table-cell', 'covered-table-cell']);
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

export function timesOf(count: string | undefined): number {
  const times = Math.max(1, Math.floor(Number(count)) || 1);
  checkLength(times);
  return times;
}

interface ContentVisitor {
  open?(element: string, attributes: Attributes, parents: readonly string[]): void;
  paragraph(text: string, parents: readonly string[]): void;
  close?(element: string, parents: readonly string[]): void;
}

function styleOf(properties: Attributes): TextStyle {
  const { 'text-position': position, 'text-line-through-style': line, 'font-name': font, display } = properties;
  const raise = parseFloat(position?.replace('super', '1').replace('sub', '-1') ?? '');
  return {
    ...(position && { position: raise > 0 ? 'super' : raise < 0 ? 'sub' : 'normal' }),
    ...(line && { struck: line !== 'none' }),
    ...(font && { font }),
    ...(display && { hidden: display === 'none' }),
  };
}

/** Keeps the styles as they go by, and the formatting of each element that is open. */
class Formatting {
  private readonly named = new Map<string | undefined, NamedStyle>();
  private defining: TextStyle = {};
  private readonly byDepth: TextStyle[] = [];

  open(element: string, attributes: Attributes, parents: readonly string[]): void {
    const { name, 'parent-style-name': parent, 'style-name': used } = attributes;
    if (element === 'style') this.named.set(name, { parent, own: (this.defining = {}) });
    if (element === 'text-properties' && parents.at(-1) === 'style') Object.assign(this.defining, styleOf(attributes));
    const outer = element === 'note' ? {} : this.at(parents);
    this.byDepth[parents.length] = used ? { ...outer, ...inherited(this.named, used) } : outer;
  }

  at(parents: readonly string[]): TextStyle {
    return this.byDepth[parents.length - 1] ?? {};
  }
}

/** Walks what a reader would see, and puts each paragraph together. */
export function walkContent(archive: Archive, visitor: ContentVisitor): void {
  const formatting = new Formatting();
  if (archive.has(STYLES)) archive.walk(STYLES, { open: (...tag) => formatting.open(...tag) });
  // A form's controls are declared first, and placed in the text by their ids.
  const boxes = new Map<string | undefined, string>();
  let isTicked: boolean | undefined;
  // A stack, as a paragraph can hold a note or a text box.
  const paragraphs: string[] = [];
  let length = 0;
  const add = (text: string): void => {
    if (paragraphs.length === 0) return;
    checkLength((length += text.length));
    paragraphs[paragraphs.length - 1] += text;
  };
  archive.walk(CONTENT, {
    unseen: UNSEEN,
    open(element, attributes, parents) {
      formatting.open(element, attributes, parents);
      const { id, control, type, name, value, 'current-state': state, 'current-selected': selected } = attributes;
      if (element === 'checkbox' || element === 'radio')
        boxes.set(id, tickBox(state === 'checked' || selected === 'true'));
      if (element === 'control') add(boxes.get(control) ?? '');
      if (element === 'fieldmark' && type?.endsWith('FORMCHECKBOX')) isTicked = false;
      if (element === 'param' && name === 'Checkbox_Checked') isTicked = value === 'true';
      if (PARAGRAPHS.has(element)) paragraphs.push('');
      if (Object.hasOwn(CHARACTERS, element)) add(CHARACTERS[element]?.repeat(timesOf(attributes.c)) ?? '');
      visitor.open?.(element, attributes, parents);
    },
    text(text, parents) {
      // The format writes every space after the first as an element.
      const plain = text.replace(/[ \t\r\n]+/g, ' ');
      add(parents.at(-1) === 'note-citation' ? `[${plain}]` : styled(plain, formatting.at(parents)));
    },
    close(element, parents) {
      if (element === 'fieldmark' && isTicked !== undefined) add(tickBox(isTicked));
      if (element === 'fieldmark') isTicked = undefined;
      if (PARAGRAPHS.has(element)) visitor.paragraph(mended(paragraphs.pop() ?? ''), parents);
      visitor.close?.(element, parents);
    },
  });
}

/** A line for each paragraph or table row, with tabs between cells, and then the notes. */
export function openDocumentText(archive: Archive): string {
  const blocks: string[][] = [[]];
  const rows: string[][] = [];
  const notes: string[] = [];
  walkContent(archive, {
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
