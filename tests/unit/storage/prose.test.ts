import { expect, test } from 'vitest';
import { changed, inThread, sample, saved } from '../../support/documents';

const read = (file: string) => inThread.readText(file, new AbortController().signal);

test.each(['docx', 'odt'])('formatting that has a meaning keeps it in a %s', async (kind) => {
  expect((await read(sample(`formatted.${kind}`))).split('\n')).toEqual([
    'Limit 5 μg ± 1',
    '10⁻³ of CO₂ by 2^(n) on the 1st',
    'Price ~~90~~ 75 net or ~~80~~',
    '[x] Express [ ] Insured',
    '',
  ]);
});

test.each([
  [
    'a drop-down list',
    '<r><fldChar><ffData><ddList><result val="1"/><listEntry val="Post"/><listEntry val="Courier"/></ddList></ffData></fldChar></r>',
    'Courier',
  ],
  [
    'a box that is ticked by default',
    '<r><fldChar><ffData><checkBox><default val="1"/></checkBox></ffData></fldChar></r>',
    '[x]',
  ],
  ['a tick in Wingdings', '<r><sym font="Wingdings" char="F0FE"/></r>', '🗹'],
  ['a double stroke', '<r><rPr><dstrike/></rPr><t>90</t></r>', '~~90~~'],
  [
    'an equation',
    '<oMath><f><num><r><t>1</t></r></num><den><sSup><e><r><t>10</t></r></e><sup><r><t>3</t></r></sup></sSup></den></f></oMath>',
    '(1)/(10³)',
  ],
])('%s in a docx is read', async (_, xml, text) => {
  expect(await read(await changed('formatted.docx', 'word/document.xml', () => `<p>${xml}</p>`))).toBe(`${text}\n`);
});

const STATEMENT = [
  ['Date', 'Details', 'Debit', 'Credit', 'Balance'],
  ['2026-03-02', 'Rent', '800.00', '', '1200.00'],
  ['2026-03-03', 'Acme Ltd', '', '5.40', '1205.40'],
  ['2026-03-04', 'Fee', '1.20', '', '1204.20'],
];
const CREDITS = [STATEMENT[2]!, STATEMENT[2]!];
const lines = (rows: string[][]) => rows.map((row) => `${row.join('\t')}\n`).join('');

/** In 10 point Courier, where each character is 6 wide. */
function pdfOf(pages: string[][][], leftOf: (text: string, column: number, isHeading: boolean) => number) {
  const objects = pages.flatMap((rows, page) => {
    const drawn = rows.flatMap((row, y) =>
      row.map((text, x) => `BT /F 10 Tf ${leftOf(text, x, row === STATEMENT[0])} ${780 - 14 * y} Td (${text}) Tj ET`),
    );
    const font = '<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>';
    return [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources${font}/Contents ${4 + 2 * page} 0 R>>`,
      `<</Length ${drawn.join('\n').length}>>stream\n${drawn.join('\n')}\nendstream`,
    ];
  });
  const kids = pages.map((_, page) => `${3 + 2 * page} 0 R`).join(' ');
  const all = ['<</Type/Catalog/Pages 2 0 R>>', `<</Type/Pages/Count ${pages.length}/Kids[${kids}]>>`, ...objects];
  const body = all.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join('');
  return saved('statement.pdf', `%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`);
}

const LAYOUTS: Record<string, Parameters<typeof pdfOf>[1]> = {
  left: (_, x) => 40 + 100 * x,
  right: (text, x) => 130 + 100 * x - 6 * text.length,
  centred: (text, x) => 90 + 100 * x - 3 * text.length,
  'right under headings on the left': (text, x, isHeading) =>
    40 + 100 * x + (x > 1 && !isHeading ? 85 - 6 * text.length : 0),
  'right and two spaces apart': (text, x) => (x < 2 ? 40 + 72 * x : [210, 258, 312][x - 2]! - 6 * text.length),
};

test.each(Object.entries(LAYOUTS))(
  'a PDF table that is aligned %s keeps its columns, page after page',
  async (_, layout) => {
    expect(await read(await pdfOf([STATEMENT, CREDITS], layout))).toBe(`${lines(STATEMENT)}\n${lines(CREDITS)}`);
  },
);

test('a PDF table keeps a column that has only its heading', async () => {
  const debits = [STATEMENT[0]!, STATEMENT[1]!, STATEMENT[3]!];
  expect(await read(await pdfOf([debits], LAYOUTS.right!))).toBe(lines(debits));
});
