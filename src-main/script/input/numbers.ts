export type DecimalMark = '.' | ',';

/** A number as its sign and digits, with a point and no zero too many. It is never rounded, however long. */
export type Decimal = string;

const UNIT = String.raw`(?:\p{Sc}|[A-Z]{1,2}\p{Sc}|[A-Z]{3})`;
const WRITTEN = new RegExp(
  String.raw`^(?<open>\()?(?<before>[-+])?(?:${UNIT} ?)?(?<inside>-)?(?<digits>\d(?:[\d.,' ]*\d)?|[.,]\d+)(?<after>-)? ?(?:%|\p{Sc}|\p{L}{1,3}\.?)?\)?$`,
  'u',
);

/** What a text says as a number with this decimal mark, whatever its grouping and its unit. */
export function numberIn(text: string, mark: DecimalMark): Decimal | undefined {
  const plain = text.trim().replace(/\s/g, ' ').replaceAll('−', '-').replaceAll('’', "'");
  const { open, before, inside, digits = '', after } = WRITTEN.exec(plain)?.groups ?? {};
  const [whole = '', fraction = '', ...more] = digits.split(mark);
  // Indian grouping has pairs before the last three digits.
  const isWhole = /^(\d*|[1-9]\d{0,2}(\D)(\d{2,3}\2)*\d{3})$/.test(whole);
  if (digits === '' || more.length > 0 || !isWhole || /\D/.test(fraction)) return undefined;
  const size = [whole.replace(/\D/g, '').replace(/^0+/, '') || '0', fraction.replace(/0+$/, '')].filter(Boolean);
  const isNegative = open !== undefined || [before, inside, after].includes('-');
  return (isNegative && /[1-9]/.test(digits) ? '-' : '') + size.join('.');
}

/** The decimal mark of a number that can be read in one way only, as 12,50 and 1,250.40 can, and 1,250 cannot. */
export function decimalMarkOf(text: string): DecimalMark | undefined {
  const [withPoint, withComma] = [numberIn(text, '.'), numberIn(text, ',')];
  if ((withPoint === undefined) === (withComma === undefined)) return undefined;
  return withPoint === undefined ? ',' : '.';
}

/** Whether the last mark may as well part thousands as decimals. */
export function isAmbiguous(text: string): boolean {
  return /^-?[1-9]\d{0,2}[.,]\d{3}$/.test(text);
}

/** As in 007, where the zeros are part of what is meant. */
export function hasLeadingZero(text: string): boolean {
  return /^\D*0\d/.test(text) && !/^\D*[.,]\d/.test(text);
}
