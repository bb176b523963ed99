import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { json, useStage } from './stage';

const SPACES = {
  ...Object.fromEntries(
    ['office', 'table', 'text', 'style'].map((name) => [name, `urn:oasis:names:tc:opendocument:xmlns:${name}:1.0`]),
  ),
  number: 'urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0',
  of: 'urn:oasis:names:tc:opendocument:xmlns:of:1.2',
};
const FORMATS = {
  text: '<number:text-style style:name="text-format"><number:text-content/></number:text-style>',
  cents: `<number:number-style style:name="cents-format">
    <number:number number:decimal-places="2" number:min-integer-digits="1" number:grouping="true"/></number:number-style>`,
  day: '<number:date-style style:name="day-format"><number:month number:textual="true"/></number:date-style>',
};
const number = (value: number, more = '') =>
  `<table:table-cell office:value-type="float" office:value="${value}" ${more}/>`;

/** Its first row has a cell for text, two for cents, one that shows a month, and one that takes only numbers under 10. */
const BOOK = `<?xml version="1.0"?><office:document office:version="1.2"
  ${Object.entries(SPACES)
    .map(([name, uri]) => `xmlns:${name}="${uri}"`)
    .join(' ')} office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
  <office:automatic-styles>${Object.entries(FORMATS)
    .map(
      ([name, format]) =>
        `${format}<style:style style:name="${name}" style:family="table-cell" style:data-style-name="${name}-format"/>`,
    )
    .join('')}</office:automatic-styles>
  <office:body><office:spreadsheet><table:content-validations>
    <table:content-validation table:name="small" table:base-cell-address="Data.E1"
      table:condition="of:cell-content-is-decimal-number() and cell-content()&lt;10">
      <table:error-message table:display="true" table:message-type="stop"><text:p>Too much</text:p></table:error-message>
    </table:content-validation></table:content-validations>
    <table:table table:name="Data"><table:table-column table:number-columns-repeated="5"/><table:table-row>
      <table:table-cell table:style-name="text"/><table:table-cell table:style-name="cents" table:number-columns-repeated="2"/>
      ${number(40, 'table:style-name="day"')}${number(3, 'table:content-validation-name="small"')}
    </table:table-row></table:table></office:spreadsheet></office:body></office:document>`;

/** What each cell with content stores: a formula as it is, a text in quotes, and otherwise its value. */
function stored(xml: string) {
  const cells = xml.split('<office:body>')[1]!.matchAll(/<table:table-cell([^>]*[^/])>(.*?)<\/table:table-cell>/gs);
  return [...cells].flatMap(([, attributes = '', content = '']) => {
    const attribute = (name: string) => new RegExp(`${name}="(.*?)"`).exec(attributes)?.[1];
    const text = content.replace(/<[^>]*>/g, '').trim();
    const value = attribute('table:formula') ?? attribute('office:(?:date-|time-|boolean-)?value');
    return Array<string>(Number(attribute('columns-repeated') ?? 1)).fill(
      value ?? `"${text.replaceAll('&apos;', "'")}"`,
    );
  });
}

describe.each(['de-DE', 'en-US'])('Calc in %s', (locale) => {
  const stage = useStage('1100x800');
  const file = (name: string) => path.join(stage.desktop.home, name);

  beforeAll(async () => {
    await mkdir(file('.config/libreoffice/4/user'), { recursive: true });
    const setting = (place: string, name: string, value: string) =>
      `<item oor:path="/org.openoffice.${place}"><prop oor:name="${name}" oor:op="fuse"><value>${value}</value></prop></item>`;
    await writeFile(
      file('.config/libreoffice/4/user/registrymodifications.xcu'),
      `<oor:items xmlns:oor="http://openoffice.org/2001/registry">${setting('Office.Common/Misc', 'ShowTipOfTheDay', 'false')}
        ${setting('Setup/L10N', 'ooSetupSystemLocale', locale)}</oor:items>`,
    );
    await writeFile(file('data.fods'), BOOK);
    await stage.run("open('~/data.fods')");
    await stage.ready('data.fods', { role: 'cell', name: 'A2' });
  });

  test('data is stored as what it is, and what the sheet spoils is taken back', async () => {
    const texts = [
      '9876543210987653',
      '007',
      '=2+2',
      '+A1',
      '- item',
      "'t Hooft",
      '1-2',
      '3/4',
      '1e5',
      '+49 30',
      'true',
      '(5)',
    ];
    const values = {
      '1.234': '1.234',
      '1250.40': '1250.4',
      '-7': '-7',
      '2,250.40': '2250.4',
      '4006381333931': '4006381333931',
      '12.5%': '0.125',
      '2030-12-31': '2030-12-31',
    };
    const data = [...texts, ...Object.keys(values)];
    await writeFile(file('data.csv'), ['Value', ...data.map((text) => `"${text}"`)].join('\n'));
    const { logs } = await stage.run(
      `files.rows('~/data.csv').forEach((row, n) => type(row.Value, { into: 'A' + (n + 2) }));
      type(\`=A\${${texts.length + 2}}*2\`, { into: 'A${data.length + 2}' });
      type(0.5, { into: 'A1' });
      type(1234.5, { into: 'B1' });
      type(2.345, { into: 'C1' });
      type(2.5, { into: 'E1' });
      for (const [into, text] of [['D1', 75], ['E1', 50]]) try { type(text, { into }) } catch (error) { log(error.message) }
      log(read('B1'));
      menu('File', 'Save');`,
    );
    expect(logs).toEqual([
      expect.stringMatching(/made .* of it. The cell is as it was/),
      expect.stringMatching(/Too much.*The cell is as it was/s),
      expect.stringMatching(locale === 'de-DE' ? /^1\.?234,50?$/ : /^1,?234\.50?$/),
    ]);
    const saved = () => readFile(file('data.fods'), 'utf8');
    await expect
      .poll(async () => (await saved()) !== BOOK && (await saved()).endsWith('</office:document>'))
      .toBe(true);
    expect(stored(await saved()), json(data)).toEqual([
      ...'"0.5" 1234.5 2.345 1900-02-08 2.5'.split(' '),
      ...texts.map((text) => `"${text}"`),
      ...Object.values(values),
      `of:=[.A${texts.length + 2}]*2`,
    ]);
  });
});
