import path from 'node:path';
import { Archive } from './archive';
import { decodeText } from './encoding';
import { checkLength, damaged, encrypted, refusal } from './limits';
import { openDocumentKind, openDocumentSheets, openDocumentText } from './open-document';
import type { Row } from './reader';
import { keyByHeader } from './table';
import { type Sheet, sheetLines, workbookText } from './workbook';

type Content =
  | { kind: 'text'; text: string }
  | { kind: 'document'; read(): Promise<string> }
  | { kind: 'workbook'; sheets(): Promise<Sheet[]> };

const ZIP = 'PK\x03\x04';
/** The container of the old Office formats, and of the new ones once they are encrypted. */
const COMPOUND_FILE = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1';
const READABLE = 'Only plain text, CSV, xlsx, docx, OpenDocument and PDF can be read.';

/**
 * Goes by the bytes: many a ".xls" is text, and a download may have no extension at all. A large parser is loaded only
 * for its own kind of file, as loading takes longer than most reading.
 */
function identify(bytes: Buffer, file: string): Content {
  const start = bytes.toString('latin1', 0, 1024);
  const extension = path.extname(file).toLowerCase();
  if (start.startsWith(ZIP)) return identifyArchive(new Archive(bytes));
  if (extension === '.pdf' ? start.includes('%PDF-') : /^\s*%PDF-\d/.test(start))
    return { kind: 'document', read: async () => (await import('./pdf')).pdfText(bytes) };
  if (start.startsWith(COMPOUND_FILE)) {
    if (bytes.includes('EncryptedPackage', 0, 'utf16le')) throw encrypted();
    throw refusal(
      'file-unsupported',
      'is in an old Office format (.xls, .doc).',
      'Open it and save it as .xlsx or .docx.',
    );
  }
  const text = decodeText(bytes);
  if (!text && ['.pdf', '.xlsx', '.docx', '.ods', '.odt', '.odp'].includes(extension))
    throw damaged(`it is not a ${extension} file inside`);
  if (text === undefined) throw refusal('file-binary', 'is a binary file.', `${READABLE} Open it in its application.`);
  checkLength(text.length);
  return { kind: 'text', text };
}

function identifyArchive(archive: Archive): Content {
  const main = archive.relations('').find(({ type }) => type === 'officeDocument')?.part ?? '';
  if (/^xl\/.*\.xml$/i.test(main))
    return { kind: 'workbook', sheets: async () => (await import('./xlsx')).xlsxSheets(archive, main) };
  if (/^word\//i.test(main))
    return { kind: 'document', read: async () => (await import('./docx')).docxText(archive, main) };
  const kind = openDocumentKind(archive);
  if (kind === 'spreadsheet') return { kind: 'workbook', sheets: async () => openDocumentSheets(archive) };
  if (kind === 'text' || kind === 'presentation')
    return { kind: 'document', read: async () => openDocumentText(archive) };
  throw refusal(
    'file-unsupported',
    'is an archive, or a document of another kind (such as .pptx).',
    `${READABLE} Unpack it, or save it as one of those.`,
  );
}

export async function textOf(bytes: Buffer, file: string): Promise<string> {
  const content = identify(bytes, file);
  if (content.kind === 'text') return content.text;
  const text = content.kind === 'document' ? await content.read() : workbookText(await content.sheets());
  checkLength(text.length);
  return text;
}

export async function rowsOf(bytes: Buffer, file: string, sheet?: string | number): Promise<Row[]> {
  const content = identify(bytes, file);
  if (content.kind === 'text') return keyByHeader((await import('./csv')).parseCsv(content.text));
  if (content.kind === 'workbook') return keyByHeader(sheetLines(await content.sheets(), sheet));
  throw refusal('not-a-table', 'is a document, not CSV, TSV, xlsx or ods.', 'Use files.read to get its text.');
}
