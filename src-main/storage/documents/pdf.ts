import { createRequire } from 'node:module';
import path from 'node:path';
import { getDocumentProxy } from 'unpdf';
import { checkLength, encrypted, MAX_PAGES, refusal, tooLarge } from './limits';
import { inReadingOrder, type Piece } from './reading-order';

type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>['getPage']>>;

interface Field {
  fieldType?: string;
  fieldValue?: string | string[] | null;
  buttonValue?: string;
  exportValue?: string;
  checkBox?: boolean;
  radioButton?: boolean;
  rect: [number, number, number, number];
}

const FIELD_FONT_SIZE = 12;

/** The pages with an empty line between them. */
export async function pdfText(bytes: Uint8Array): Promise<string> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, cMapUrl: characterMaps() }).catch(
    (error: unknown) => {
      throw error instanceof Error && error.name === 'PasswordException' ? encrypted() : error;
    },
  );
  if (pdf.numPages > MAX_PAGES) throw tooLarge(`has more than ${MAX_PAGES} pages`);

  const pages: string[] = [];
  let characters = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const text = inReadingOrder(await piecesOf(page)).join('\n');
    checkLength((characters += text.length));
    pages.push(text);
    page.cleanup();
  }
  if (characters === 0) {
    throw refusal(
      'file-scanned',
      'has no text to read; it is probably a scan.',
      'Open it and read it from the screen.',
    );
  }
  return pages
    .map((text, index) => `${text || `[Page ${index + 1} has no text: it is blank or a scan.]`}\n`)
    .join('\n');
}

/** Without these, Chinese and Japanese text in a font that is not embedded silently vanishes. unpdf has none. */
function characterMaps(): string {
  return `${path.dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'))}/cmaps/`;
}

async function piecesOf(page: Page): Promise<Piece[]> {
  const viewport = page.getViewport({ scale: 1 });
  const shown = (x: number, y: number): [number, number] => viewport.convertToViewportPoint(x, y) as [number, number];
  const pieces: Piece[] = [];

  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item) || item.str.trim() === '') continue;
    const [, , c = 0, d = 0, x = 0, y = 0] = item.transform as number[];
    const [left, baseline] = shown(x, y);
    pieces.push({ text: item.str, left, right: left + item.width, y: baseline, size: Math.hypot(c, d) || 1 });
  }

  // What was filled into a form is not part of the page's own text.
  for (const field of (await page.getAnnotations()) as Field[]) {
    const text = valueOf(field);
    if (!text) continue;
    const [x0, y0, x1, y1] = field.rect;
    const [left, y] = shown(x0, Math.max((y0 + y1 - FIELD_FONT_SIZE / 2) / 2, y1 - 1.5 * FIELD_FONT_SIZE));
    pieces.push({ text, left, right: left + x1 - x0, y, size: FIELD_FONT_SIZE });
  }
  return pieces;
}

function valueOf({ fieldType, fieldValue, checkBox, radioButton, exportValue, buttonValue }: Field): string {
  if (checkBox || radioButton) return fieldValue === (exportValue ?? buttonValue) ? '[x]' : '[ ]';
  return fieldType === 'Tx' || fieldType === 'Ch' ? [fieldValue ?? []].flat().join(', ').replace(/\r\n?/g, '\n') : '';
}
