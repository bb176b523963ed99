// GAIA's scorer is written in Python, so numbers and white space are what they are to Python.

// oxlint-disable-next-line no-control-regex
const SPACE = /[\p{White_Space}\x1c-\x1f]/gu;
const OUTER_SPACE = /^\p{White_Space}+|\p{White_Space}+$/gu;
const PUNCTUATION = /[!-/:-@[-`{-~]/g;
const SEPARATOR = /[,;]/;
const DIGITS = String.raw`\d(?:_?\d)*`;
const DECIMAL = new RegExp(String.raw`^[+-]?(?:${DIGITS}\.?|(?:${DIGITS})?\.${DIGITS})(?:e[+-]?${DIGITS})?$`, 'i');

/** GAIA's rule. The true answer decides whether the two are compared as numbers, as lists or as words. */
export function isCorrect(answer: string, truth: string): boolean {
  if (numberOf(truth) !== undefined) return sameNumber(answer, truth);
  if (!SEPARATOR.test(truth))
    return squeeze(answer).replace(PUNCTUATION, '') === squeeze(truth).replace(PUNCTUATION, '');
  const given = answer.split(SEPARATOR);
  const wanted = truth.split(SEPARATOR);
  return given.length === wanted.length && wanted.every((item, index) => sameItem(given[index] ?? '', item));
}

function sameItem(answer: string, truth: string): boolean {
  return numberOf(truth) === undefined ? squeeze(answer) === squeeze(truth) : sameNumber(answer, truth);
}

/** The scorer reads an answer that is no number as infinity. */
function sameNumber(answer: string, truth: string): boolean {
  return (numberOf(answer.replace(/[$%,]/g, '')) ?? Infinity) === numberOf(truth);
}

function squeeze(text: string): string {
  return text.replace(SPACE, '').toLowerCase();
}

function numberOf(text: string): number | undefined {
  const plain = text.replace(OUTER_SPACE, '').replace(/\p{Nd}/gu, asciiDigit);
  if (DECIMAL.test(plain)) return Number(plain.replaceAll('_', ''));
  if (/^[+-]?inf(inity)?$/i.test(plain)) return plain.startsWith('-') ? -Infinity : Infinity;
  return /^[+-]?nan$/i.test(plain) ? NaN : undefined;
}

/** Unicode keeps the digits of each script in a row, from zero to nine. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let first = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return String((code - first) % 10);
}
