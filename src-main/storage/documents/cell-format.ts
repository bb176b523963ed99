import { format } from 'numfmt';

/** Excel shows its default date in the order of the reader's own region. ISO is the order that none can mistake. */
const REGIONAL_DATE = 'yyyy-mm-dd';
const DAYS_FROM_1900_TO_1904 = 1462;

/** The formats that a workbook names only by number (ECMA-376, 18.8.30). */
const BUILT_IN: Record<number, string> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  14: REGIONAL_DATE,
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: `${REGIONAL_DATE} h:mm`,
  32: 'h:mm',
  33: 'h:mm:ss',
  37: '#,##0 ;(#,##0)',
  38: '#,##0 ;(#,##0)',
  39: '#,##0.00;(#,##0.00)',
  40: '#,##0.00;(#,##0.00)',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
  48: '##0.0E+0',
};
const EAST_ASIAN_DATES = new Set([27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58]);

export function builtInFormat(id: number): string | undefined {
  return EAST_ASIAN_DATES.has(id) ? REGIONAL_DATE : BUILT_IN[id];
}

/** A number as Excel shows it in a column that is wide enough. */
export function showNumber(value: number, pattern: string | undefined, from1904: boolean): string {
  // Excel keeps 15 digits. Its General format shows only 11, which would ruin an account number.
  const plain = String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(15)));
  if (!pattern || /^(general|@)$/i.test(pattern)) return plain;
  // Only a calendar date moves with the epoch; a time or a duration does not.
  const isDate = /[dy]|mmm/i.test(pattern.replace(/"[^"]*"|\[[^\]]*\]|\\./g, ''));
  // A currency's region picks only its symbol. Left in, it would swap points and commas in that column alone.
  const shown = isDate ? pattern : pattern.replace(/\[\$([^\]-]*)-[^\]]*\]/g, '"$1"');
  try {
    return format(shown, isDate && from1904 ? value + DAYS_FROM_1900_TO_1904 : value).trim();
  } catch {
    return plain;
  }
}

/** A date that is stored as ISO text, as a count of days like any other. */
export function serialOf(isoDate: string): number {
  const daysTo1970 = 25_569;
  return Date.parse(isoDate.includes('T') ? isoDate.replace(/Z?$/, 'Z') : isoDate) / 86_400_000 + daysTo1970;
}
