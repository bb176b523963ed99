import path from 'node:path';
import { Archive } from './archive';
import { decodeText } from './encoding';
import { checkLength, damaged, encrypted, refusal } from './limits';
import type { Row } from './reader';

type Content =
  { kind: 'text'; text: string } | { kind: 'pdf' } | { kind: 'xlsx' | 'docx'; archive: Archive; main: string };

const ZIP = 'PK\x03\x04';
/** The container of the old Office formats, and of the new ones once they are encrypted. */
const COMPOUND_FILE = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1';
const READABLE = 'Only plain text, CSV, xlsx, docx and PDF can be read.';

/** Goes by the bytes: many a ".xls" is text, and a download may have no extension at all. */
function identify(bytes: Buffer, file: string): Content {
  const start = bytes.toString('latin1', 0, 1024);
  const extension = path.extname(file).toLowerCase();
  if (start.startsWith(ZIP)) return identifyArchive(new Archive(bytes));
  if (extension === '.pdf' ? start.includes('%PDF-') : /^\s*%PDF-\d/.test(start)) return { kind: 'pdf' };
  if (start.startsWith(COMPOUND_FILE)) {
    if (bytes.includes('EncryptedPackage', 0, 'utf16le')) throw encrypted();
    throw refusal(
      'file-unsupported',
      'is in an old Office format (.xls, .doc).',
      'Open it and save it as .xlsx or .docx.',
    );
  }
  const text = decodeText(bytes);
  if (!text && ['.pdf', '.xlsx', '.docx'].includes(extension)) throw damaged(`it is not a ${extension} file inside`);
  if (text === undefined) throw refusal('file-binary', 'is a binary file.', `${READABLE} Open it in its application.`);
  checkLength(text.length);
  return { kind: 'text', text };
}

function identifyArchive(archive: Archive): Content {
  const main = archive.relations('').find(({ type }) => type === 'officeDocument')?.part ?? '';
  if (/^xl\/.*\.xml$/i.test(main)) return { kind: 'xlsx', archive, main };
  if (/^word\//i.test(main)) return { kind: 'docx', archive, main };
  throw refusal(
    'file-unsupported',
    'is an archive, or a document of another kind (such as .ods, .odt or .pptx).',
    `${READABLE} Unpack it, or save it as one of those.`,
  );
}

// Each parser is loaded only for its own kind of file: loading takes longer than most reading.
export async function textOf(bytes: Buffer, file: string): Promise<string> {
  const content = identify(bytes, file);
  if (content.kind === 'text') return content.text;
  const text =
    content.kind === 'pdf'
      ? await (await import('./pdf')).pdfText(bytes)
      : content.kind === 'docx'
        ? (await import('./docx')).docxText(content.archive, content.main)
        : (await import('./xlsx')).workbookText(content.archive, content.main);
  checkLength(text.length);
  return text;
}

export async function rowsOf(bytes: Buffer, file: string, sheet?: string | number): Promise<Row[]> {
  const content = identify(bytes, file);
  const { keyByHeader } = await import('./table');
  if (content.kind === 'text') return keyByHeader((await import('./csv')).parseCsv(content.text));
  if (content.kind === 'xlsx')
    return keyByHeader((await import('./xlsx')).sheetLines(content.archive, content.main, sheet));
  throw refusal('not-a-table', `is a ${content.kind} file, not CSV, TSV or xlsx.`, 'Use files.read to get its text.');
}
