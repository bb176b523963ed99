import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { SaxesParser } from 'saxes';
import { type Markup, markup } from '../../../src-shared/report/markup';

export type Cell = string | number;

const SPACES = Object.entries({
  office: 'office',
  table: 'table',
  text: 'text',
  style: 'style',
  fo: 'xsl-fo-compatible',
}).map(([prefix, name]) => markup` xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`);

const STYLES = markup`<office:automatic-styles>
  <style:style style:name="wide" style:family="table-column"><style:table-column-properties style:column-width="5cm"/></style:style>
  <style:style style:name="head" style:family="table-cell"><style:text-properties fo:font-weight="bold"/></style:style>
  <style:style style:name="spaced" style:family="paragraph"><style:paragraph-properties fo:margin-bottom="0.4cm"/></style:style>
</office:automatic-styles>`;

function openDocument(kind: 'spreadsheet' | 'text', body: Markup | Markup[]): Uint8Array {
  const type = `application/vnd.oasis.opendocument.${kind}`;
  const manifest = markup`<?xml version="1.0" encoding="UTF-8"?>
    <manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0" manifest:version="1.2">
    <manifest:file-entry manifest:full-path="/" manifest:version="1.2" manifest:media-type="${type}"/>
    <manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/></manifest:manifest>`;
  const content = markup`<?xml version="1.0" encoding="UTF-8"?><office:document-content${SPACES} office:version="1.2">
    ${STYLES}<office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`;
  return zipSync({
    mimetype: [strToU8(type), { level: 0 }],
    'META-INF/manifest.xml': strToU8(manifest.source),
    'content.xml': strToU8(content.source),
  });
}

/** An .ods file of one sheet, whose first row is bold. */
export function spreadsheet(rows: readonly (readonly Cell[])[]): Uint8Array {
  const cell = (value: Cell, row: number): Markup =>
    typeof value === 'number'
      ? markup`<table:table-cell office:value-type="float" office:value="${value}"/>`
      : markup`<table:table-cell ${row === 0 && markup`table:style-name="head"`}>${value !== '' && markup`<text:p>${value}</text:p>`}</table:table-cell>`;
  return openDocument(
    'spreadsheet',
    markup`<table:table table:name="Sheet1">
      <table:table-column table:style-name="wide" table:number-columns-repeated="${rows[0]?.length ?? 1}"/>
      ${rows.map((row, index) => markup`<table:table-row>${row.map((value) => cell(value, index))}</table:table-row>`)}
    </table:table>`,
  );
}

/** An .odt file. */
export function textDocument(paragraphs: readonly string[]): Uint8Array {
  return openDocument(
    'text',
    paragraphs.map((each) => markup`<text:p text:style-name="spaced">${each}</text:p>`),
  );
}

/** A PDF file of one page. The lines are plain ASCII. */
export function pdf(...lines: string[]): string {
  const drawing = `BT /F 14 Tf 60 780 Td 22 TL ${lines.map((line) => `(${line.replace(/[()\\]/g, '\\$&')}) '`).join(' ')} ET`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>',
    `<</Length ${drawing.length}>>stream\n${drawing}\nendstream`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
  ];
  let body = '%PDF-1.4\n';
  let index = '0000000000 65535 f \n';
  for (const [place, object] of objects.entries()) {
    index += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${place + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${body}xref\n0 6\n${index}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF\n`;
}

/** LibreOffice writes the empty rest of a sheet as one cell, repeated up to a million times. */
const MOST_REPEATS = 100;

/** What an .ods or .odt file holds, without empty rows and paragraphs. A file that cannot be read holds nothing. */
export function contentOf(file: Uint8Array | undefined): { rows: Cell[][]; paragraphs: string[] } {
  const rows: Cell[][] = [];
  const paragraphs: string[] = [];
  let row: Cell[] = [];
  let words = '';
  let cellStart = 0;
  const parser = new SaxesParser();
  const repeated = <T>(value: T, times = '1'): T[] => Array<T>(Math.min(Number(times), MOST_REPEATS)).fill(value);
  parser.on('text', (text) => (words += text));
  parser.on('opentag', ({ name }) => {
    if (name === 'text:p' || name === 'text:h') words = '';
    else if (name === 'text:s' || name === 'text:tab' || name === 'text:line-break') words += ' ';
    else if (name === 'table:table-cell') cellStart = paragraphs.length;
  });
  parser.on('closetag', ({ name, attributes }) => {
    if ((name === 'text:p' || name === 'text:h') && words.trim()) paragraphs.push(words.trim());
    else if (name === 'table:table-cell') {
      const number = attributes['office:value'];
      const value = number === undefined ? paragraphs.slice(cellStart).join('\n') : Number(number);
      row.push(...repeated(value, attributes['table:number-columns-repeated']));
    } else if (name === 'table:table-row') {
      while (row.at(-1) === '') row.pop();
      if (row.length > 0) rows.push(...repeated(row, attributes['table:number-rows-repeated']));
      row = [];
    }
  });
  try {
    parser.write(strFromU8(unzipSync(file ?? new Uint8Array())['content.xml'] ?? new Uint8Array())).close();
  } catch {
    return { rows: [], paragraphs: [] };
  }
  return { rows, paragraphs };
}
