import { decimalMarkOf, hasLeadingZero, isAmbiguous, numberIn } from './numbers';

const SEPARATORS = /[\s\-–./:,()_']/u;
const MONTHS = ['en', 'de', 'fr', 'es'].flatMap((locale) =>
  Array.from({ length: 12 }, (_, index) => ({
    month: index + 1,
    name: new Date(Date.UTC(2000, index, 15)).toLocaleString(locale, { month: 'long' }).toLowerCase(),
  })),
);

/** Whether a field that shows something else than was typed has only written the same value in its own way. */
export function keepsValue(typed: string, shown: string): boolean {
  const [text, now] = [typed.trim(), shown.trim()];
  if (text === '') return isBlankMask(now) || now === '';
  if (text === now) return true;
  if (/[\n\r]/.test(text + now)) return false;
  return isSameDate(text, now) || isSameTime(text, now) || (isSameAmount(text, now) ?? hasOnlySeparators(text, now));
}

/** As in (___) ___-____. */
export function isBlankMask(text: string): boolean {
  return text.includes('_') && Array.from(text).every((character) => SEPARATORS.test(character));
}

export function withoutSeparators(text: string): string[] {
  return Array.from(text).filter((character) => !SEPARATORS.test(character));
}

/** Undefined unless both are amounts. */
function isSameAmount(text: string, now: string): boolean | undefined {
  const mark = decimalMarkOf(text) ?? '.';
  const value = numberIn(text, mark);
  const readings = [numberIn(now, '.'), numberIn(now, ',')];
  if (value === undefined || hasLeadingZero(text) || readings.every((one) => one === undefined)) return undefined;
  const unitOf = (written: string): string => written.replace(/[^\p{L}\p{Sc}%+]/gu, '');
  // A field may add its unit, and drop a currency's sign.
  if (unitOf(text) !== unitOf(now) && !/^\p{Sc}?$/u.test(unitOf(text))) return false;
  if (unitOf(text) !== '' && unitOf(now) !== '' && unitOf(text) !== unitOf(now)) return false;
  if (!/[.,]/.test(text)) return readings.includes(value);
  // 1,250 is a fraction only to a field that writes a decimal comma. And 1.250 to 1,250 could be anything.
  const shownMark = decimalMarkOf(now) ?? (isAmbiguous(text) ? '.' : mark);
  const meant = isAmbiguous(text) && text.includes(',') ? numberIn(text, shownMark) : value;
  return numberIn(now, shownMark) === meant || (!value.includes('.') && !isAmbiguous(text) && readings.includes(value));
}

/** Where a text is parted, counted in its other characters. */
function breaksOf(text: string): Map<number, string> {
  const breaks = new Map<number, string>();
  let at = 0;
  for (const character of text) {
    if (SEPARATORS.test(character)) breaks.set(at, (breaks.get(at) ?? '') + character);
    else at++;
  }
  return breaks;
}

function hasOnlySeparators(text: string, now: string): boolean {
  const characters = withoutSeparators(text);
  if (characters.length === 0 || characters.join('') !== withoutSeparators(now).join('')) return false;
  // Punctuation is part of what words say.
  if (!/\d/.test(text) || /\p{Ll}{2}/u.test(text)) return text.replace(/\s+/g, ' ') === now.replace(/\s+/g, ' ');
  if (text.startsWith('-') !== now.startsWith('-')) return false;
  const [typed, shown] = [breaksOf(text), breaksOf(now)];
  // A telephone or account number may be grouped anew, but 1/12/2024 is not 11/22/024, nor 12.5 the same as 12-5.
  const isLoose = (separator: string): boolean =>
    /^[\s()]+$/.test(separator) || (separator === '-' && shown.size === 0);
  const isKept = ([at, separator]: [number, string]): boolean =>
    isLoose(separator) || (shown.has(at) && (typed.size > 1 || !/[.,]/.test(separator) || shown.get(at) === separator));
  return [...typed].every(isKept);
}

/** The days that a text can mean, each as year, month and day. */
function daysIn(text: string): string[] {
  const named = text.toLowerCase().replace(/\p{L}{3,}\.?/gu, (word) => {
    const month = MONTHS.find(({ name }) => name.startsWith(word.replace('.', '')))?.month;
    return month ? ` m${month} ` : word;
  });
  const parts = /^\s*(m?\d{1,4})[-./, ]+(m?\d{1,2})[-./, ]+(\d{1,4})$/.exec(named);
  if (!parts) return [];
  const [, first = '', second = '', third = ''] = parts;
  const orders = [[third, second, first]];
  if (/^\d{4}$/.test(first)) orders[0] = [first, second, third];
  else if (first.startsWith('m')) orders[0] = [third, first, second];
  else if (!second.startsWith('m') && !text.includes('.')) orders.push([third, first, second]);
  return orders
    .filter(([year = '']) => year.length === 2 || year.length === 4)
    .map((order) => order.map((part) => Number(part.replace('m', ''))))
    .filter(([, month = 0, day = 0]) => month >= 1 && month <= 12 && day >= 1 && day <= 31)
    .map(([year = 0, month, day]) => `${year < 100 ? year + (year < 30 ? 2000 : 1900) : year} ${month} ${day}`);
}

/** One that can be read in two ways must still be, as the field may otherwise have taken the wrong one. */
export function isSameDate(text: string, now: string): boolean {
  const [meant, shown] = [daysIn(text), daysIn(now)];
  return (
    meant.length > 0 && (new Set(meant).size === 1 ? shown.includes(meant[0] ?? '') : meant.join() === shown.join())
  );
}

function secondsIn(text: string): number | undefined {
  const [, hours, minutes, seconds = 0, half] =
    /^(\d{1,2}):(\d\d)(?::(\d\d))?\s?([ap])?(?:\.?m\.?)?$/i.exec(text) ?? [];
  if (hours === undefined) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  return (hour * 60 + Number(minutes)) * 60 + Number(seconds);
}

export function isSameTime(text: string, now: string): boolean {
  return secondsIn(text) !== undefined && secondsIn(text) === secondsIn(now);
}
