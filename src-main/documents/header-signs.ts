import { type Kind, kindOf } from './cell-kind';
import { isSame, type Line } from './line';

/** What speaks for and against a line being the header of the lines below it, each as a count of its cells. */
interface Signs {
  /** Of another kind than their column: a word or a run of years above amounts. */
  unlike: number;
  /** Of their column's kind, as a record's are. */
  alike: number;
  /** Words that commonly name a column. */
  names: number;
}

const COLUMN_NAME = new RegExp(
  `^(${[
    '((first|last|full|customer|company|product|item|order|invoice|unit|account|due|post|zip)[ _]?)?' +
      '(name|id|no|nr|number|code|date|price|type)',
    'surname|customer|client|supplier|vendor|product|item|description|details|category|status|ref|reference|sku',
    'town|city|country|region|street|address|zip|e-?mail|phone|amount|quantity|qty|count|value|cost|net|gross|tax',
    'vat|debit|credit|balance|year|month|size|department|notes?|comments?',
    'vorname|nachname|kunde|artikel|ort|stadt|plz|datum|betrag|menge|anzahl|preis|netto|brutto',
    'nom|prénom|ville|adresse|montant|quantité|prix|nombre|ciudad|fecha|importe|cantidad|precio|nome|città|cidade',
    'naam|bedrag|nazwa|miasto|kwota|имя|город|дата|сумма|姓名|名称|城市|日期|金额|数量|地址|名前|氏名|住所|金額|日付|이름',
  ].join('|')})\\.?$`,
  'iu',
);
const SAMPLE_LINES = 40;

export function signsOf(line: Line, all: readonly Line[]): Signs {
  const below = all.slice(0, SAMPLE_LINES).filter((other) => !isSame(other, line));
  const signs = { unlike: 0, alike: 0, names: line.cells.filter((cell) => COLUMN_NAME.test(cell)).length };
  const isSeries = inEvenSteps(line.cells);
  const isSeriesBelow = isSeries && (below.length < 2 || below.some(({ cells }) => inEvenSteps(cells)));
  for (const [at, cell] of line.cells.entries()) {
    const kind = kindOf(cell);
    if (kind === 'nothing') continue;
    const column = below.map(({ cells }) => cells[at] ?? '').filter((value) => kindOf(value) !== 'nothing');
    const usual = column.length === 0 ? kind : usualKind(column);
    if (kind === 'word') {
      // Free text, such as a street, may or may not have a figure in it.
      if (usual !== 'word' && (!/^code .*a/.test(usual) || COLUMN_NAME.test(cell))) signs.unlike++;
      else if (column.includes(cell) && !COLUMN_NAME.test(cell)) signs.alike++;
    } else if (isYear(cell) ? (isSeries || signs.names > 0) && !isMostly(column, isYear) : isSeries && !isSeriesBelow) {
      signs.unlike++;
    } else if (kind === usual && (column.length > 0 || !kind.startsWith('code'))) {
      signs.alike++;
    } else if (usual === 'number' || (usual === 'date' && kind !== 'number')) {
      signs.unlike++;
    }
  }
  return signs;
}

export function isHeaderLike({ unlike, alike, names }: Signs): boolean {
  return alike === 0 && (unlike > 0 || names > 1);
}

export function isRecordLike({ unlike, alike, names }: Signs): boolean {
  return names > 0 ? alike > unlike + names : alike > 0 && alike >= unlike;
}

function isYear(cell: string): boolean {
  return /^(19|20)\d\d$/.test(cell);
}

/** Such as years or sizes across the top. */
function inEvenSteps(all: string[]): boolean {
  const cells = all.filter((cell) => /^\d+$/.test(cell));
  const steps = cells.slice(1).map((cell, at) => Number(cell) - Number(cells[at]));
  const [step = 0] = steps;
  const isLongEnough = steps.length >= (cells.every(isYear) ? 1 : 2);
  return (
    isLongEnough &&
    step !== 0 &&
    Math.abs(step) <= (cells.every(isYear) ? 10 : 2) &&
    steps.every((other) => other === step)
  );
}

function isMostly(column: string[], holds: (cell: string) => boolean): boolean {
  return column.filter(holds).length * 2 > column.length;
}

function usualKind(column: string[]): Kind {
  const kinds = column.map(kindOf);
  return kinds.find((kind) => kinds.filter((other) => other === kind).length >= kinds.length * 0.6) ?? 'word';
}
