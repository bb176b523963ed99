/** What a cell looks like. A code, such as ORD-17, carries its shape, so that two of one series are of one kind. */
export type Kind = 'nothing' | 'number' | 'date' | 'address' | 'word' | `code ${string}`;

const NOTHING = /^([-–—?.]*|n\/?\.?a\.?|k\.\s?a\.|tb[acd]|none|null|nan|unknown|pending|missing|free|#.*[!?A])$/i;
const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|EUR|USD|GBP|CHF|JPY|CNY|PLN|SEK|CAD|AUD|kr\.?|Fr\.|zł|Kč|元|円)`;
const NUMBER = new RegExp(String.raw`^[(+−-]?\s?${CURRENCY}?\s?[(+−-]?[.,]?\d[\d.,'’\s]*(?:%|${CURRENCY})?[)-]?$`, 'u');
const DATE =
  /^(\d{1,4}([-/.])\d{1,2}\2\d{1,4}([T ].*)?|\d{4}[-/]\d\d|\d{1,2}:\d\d.*|(\d{1,2}\.?[- ])?\p{L}{3,9}\.?[- ](\d{1,2}, )?(19|20)\d\d|\d{1,2}[- ]\p{L}{3}[- ]\d\d|\d{4}年.*[月日])$/u;

export function kindOf(cell: string): Kind {
  if (NOTHING.test(cell)) return 'nothing';
  if (/^\S+@\S+\.\S+$|^https?:\/\//.test(cell)) return 'address';
  if (!/\d/.test(cell)) return 'word';
  if (DATE.test(cell)) return 'date';
  if (NUMBER.test(cell)) return 'number';
  return `code ${cell
    .replace(/\d+/g, '9')
    .replace(/\p{Lu}+/gu, 'A')
    .replace(/\p{Ll}+/gu, 'a')}`;
}

export function isFigure(cell = ''): boolean {
  return ['number', 'date'].includes(kindOf(cell));
}

/** The cell's number under a decimal point or comma, or NaN. */
export function numberIn(cell: string, point: '.' | ','): number {
  if (kindOf(cell) !== 'number') return NaN;
  const digits = /[.,]?\d(.*\d)?/.exec(cell)?.[0] ?? '';
  const size = Number(digits.replace(point === '.' ? /[^\d.]/g : /[^\d,]/g, '').replace(',', '.'));
  return /[(−-]/.test(cell) ? -size : size;
}
