import { format, getFormatDateInfo, getFormatFromId, isDateFormat } from 'numfmt';

/** Excel shows its default date in the order of the reader's own region. ISO is the order that none can mistake. */
const REGIONAL_DATE = 'yyyy-mm-dd';
const REGIONAL_DATES = new Set([14, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58]);
/** Their currency is the reader's own, which the file does not name. */
const REGIONAL_MONEY: Record<number, number> = { 5: 37, 6: 38, 7: 39, 8: 40, 41: 37, 42: 37, 43: 39, 44: 39 };
const TIMES: Record<number, string> = { 22: `${REGIONAL_DATE} h:mm`, 32: 'h:mm', 33: 'h:mm:ss' };
const DAYS_FROM_1900_TO_1904 = 1462;
/** The days of 1930 to 2029, the years that two digits are taken for. */
const SHORT_YEARS = { from: 10_959, to: 47_484 };

/** A format that a workbook names only by number (ECMA-376, 18.8.30). */
export function builtInFormat(id: number): string | undefined {
  if (REGIONAL_DATES.has(id)) return REGIONAL_DATE;
  return TIMES[id] ?? (id > 0 && id < 50 ? getFormatFromId(REGIONAL_MONEY[id] ?? id) : undefined);
}

/** A number as Excel shows it in a column that is wide enough, unless that would hide a part of it. */
export function showNumber(value: number, pattern: string | undefined, from1904: boolean): string {
  if (!pattern || /^(general|@)$/i.test(pattern)) return plain(value);
  try {
    if (isDateFormat(pattern)) return showDate(value, pattern, from1904);
    // A currency's region picks only its symbol. Left in, it would swap points and commas in that column alone.
    return exactly(format(pattern.replace(/\[\$([^\]-]*)-[^\]]*\]/g, '"$1"'), value).trim(), value);
  } catch {
    return plain(value);
  }
}

/** `shown` if it has all the value's digits and its sign, and otherwise the value written out. */
export function exactly(shown: string, value: number, point = '.'): string {
  const digits = (text: string): string => text.replace(/\D/g, '').replace(/^0+(?=\d)/, '');
  const isPercent = shown.includes('%');
  const has = (number: number): boolean => digits(shown).includes(digits(plain(number)));
  const isWhole = (has(value) || (isPercent && has(value * 100))) && !/\dE[+-]?\d|\d\/\d{1,2}$/i.test(shown);
  const hasMinus = /^\D*[-−]|-$/.test(shown);
  if (isWhole && hasMinus === value < 0) return shown;
  // Colour or brackets stood for the sign.
  if (isWhole && value < 0) return `-${shown.replace(/[()]/g, '').trim()}`;
  return (isPercent ? `${plain(value * 100)}%` : plain(value)).replace('.', point);
}

/** Excel keeps 15 digits. Its General format shows only 11, which would ruin an account number. */
function plain(value: number): string {
  const short = String(value);
  if (short.length <= 15 && !short.includes('e')) return short;
  const kept = Number.isSafeInteger(value) ? value : Number(value.toPrecision(15));
  const text = String(kept);
  return text.includes('e') ? kept.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: 15 }) : text;
}

function showDate(value: number, pattern: string, from1904: boolean): string {
  const { year, month, day } = getFormatDateInfo(pattern);
  const isDuration = /\[(h+|m+|s+)\]/i.test(pattern);
  // Only a calendar date moves with the epoch; a time or a duration does not.
  const serial = from1904 ? value + DAYS_FROM_1900_TO_1904 : value;
  const inFull = (): string => format(serial % 1 ? `${REGIONAL_DATE} h:mm:ss` : REGIONAL_DATE, serial);
  if (isDuration || !(year || month || day)) {
    if (isDuration || value < 1) return format(pattern, value).trim();
    return serial < SHORT_YEARS.from ? format('[h]:mm:ss', value) : inFull();
  }
  const hidesCentury = !/yyy|e/i.test(pattern) && (serial < SHORT_YEARS.from || serial >= SHORT_YEARS.to);
  const hidesDay = !day && format('d', serial) !== '1';
  return !year || !month || hidesDay || hidesCentury ? inFull() : format(pattern, serial).trim();
}

/** For a date of which only the text is known: `shown` if it has the year and the day, and otherwise ISO. */
export function wholeDate(shown: string, isoDate: string): string {
  const [year = 0, , day] = isoDate.split(/\D/).map(Number);
  const numbers = shown.match(/\d+/g)?.map(Number) ?? [];
  const parts = shown.match(/\d+|\p{L}+/gu)?.length ?? 0;
  const hasYear = numbers.includes(year) || (year >= 1930 && year < 2030 && numbers.includes(year % 100));
  const isWhole = (hasYear && (parts >= 3 || (parts === 2 && day === 1))) || /^\d{8}$/.test(shown);
  return isWhole || year < 1900 ? shown : isoDate.replace(/T00:00:00$/, '').replace('T', ' ');
}

/** A date that is stored as ISO text, as a count of days like any other. */
export function serialOf(isoDate: string): number {
  const daysTo1970 = 25_569;
  return Date.parse(isoDate.includes('T') ? isoDate.replace(/Z?$/, 'Z') : isoDate) / 86_400_000 + daysTo1970;
}
