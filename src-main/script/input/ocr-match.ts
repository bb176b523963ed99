import type { CheckResult } from '../../../src-shared/plan';
import type { Content } from '../../screen/bare/content';

/** Below this confidence, a reading proves nothing against a text. */
const SURE = 80;
const SURE_OF_DIGITS = 92;
/** What OCR takes for one another, sure or not. Each becomes the first of its group. */
const LOOKALIKES = [
  '0OoQDØ@',
  '1lIi|!jJ7/t]',
  '5Ss$',
  '8B&',
  '2Zz',
  '6Gb',
  '9gq',
  'cCe',
  'kK',
  'pP',
  'uUvVyY',
  'wW',
  'xX',
];
const FOLDED = new Map(LOOKALIKES.flatMap((group) => Array.from(group, (one) => [one, group.charAt(0)])));
/** Fonts join these, or OCR drops them. */
const THIN = /[^\p{L}\p{N}]|1/gu;
/** What OCR has been taught well enough to be held against a text. */
const KNOWN = /^[\s -~]*$/;

const unspaced = (text: string): string => text.normalize('NFC').replace(/\s+/g, '');
const outline = (text: string): string =>
  Array.from(text.replace(/m/g, 'rn'), (one) => FOLDED.get(one) ?? one)
    .join('')
    .replace(THIN, '');

const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');
/** A few characters are drawn as several marks. */
const mostMarks = (text: string): number => text.length + 2 * (text.match(/["%]|[^ -~]/g)?.length ?? 0);

/**
 * Whether a field that shows `content` holds `typed`: as all its text, or with `old`, which it showed before, as a new part.
 * It fails only on a difference that a misreading cannot explain.
 */
export function judge(typed: string, content: Content, old?: string): CheckResult['status'] {
  const [wanted, seen] = [unspaced(typed), unspaced(content.text)];
  const count = (text: string): number => unspaced(text).split(wanted).length;
  const isThere = seen === wanted || isMasked(wanted, seen) || (old !== undefined && count(seen) > count(old));
  // OCR may overlook a stroke or a dot, but the marks are counted from the pixels.
  if (isThere) return content.marks > mostMarks(seen) ? 'unknown' : 'passed';
  const isSure = content.confidence >= SURE && KNOWN.test(typed + seen) && !isHidden(content);
  if (!isSure) return 'unknown';
  if (old !== undefined) return !content.isFull && lacks(wanted, seen) ? 'failed' : 'unknown';
  const isWrong =
    content.isFull && seen.length <= wanted.length ? isNoPart(wanted, seen) : differs(wanted, seen, content);
  return isWrong ? 'failed' : 'unknown';
}

/** OCR reads a password's bullets as some letter, over and over. */
export function isHidden({ isEven, confidence, text }: Content): boolean {
  return isEven && (confidence < SURE || new Set(bare(text).toLowerCase()).size <= 2);
}

/** A mask may add separators. A sign or a decimal point would make another number. */
function isMasked(wanted: string, seen: string): boolean {
  return wanted === bare(wanted) && seen.replace(/^\((?=.+\).)|(?<=.)[-()/:](?=.)/g, '') === wanted;
}

function lacks(wanted: string, seen: string): boolean {
  return seen.length < wanted.length - slack(wanted) || distance(outline(wanted), outline(seen), true) > slack(wanted);
}

/** Of a text that is longer than its field, a part shows, and the characters at its ends may be cut. */
function isNoPart(wanted: string, seen: string): boolean {
  return distance(outline(seen.slice(1, -1)), outline(wanted), true) > slack(seen);
}

function differs(wanted: string, seen: string, { marks, confidence }: Content): boolean {
  const added = bare(seen).length - bare(wanted).length;
  // Separators may be a mask's.
  if (seen.length > wanted.length && added <= 0) return false;
  if (added > 0 && marks > mostMarks(wanted)) return true;
  if (added > 1 && seen.includes(wanted)) return true;
  // Letters that touch are one mark, and may be read as one letter. Digits keep apart.
  const isShort = seen.length < wanted.length && marks <= seen.length;
  if (isShort && (wanted.startsWith(seen) || (marks === seen.length && !/\p{L}/u.test(wanted)))) return true;
  if (marks === seen.length && confidence >= SURE_OF_DIGITS && /^\d+$/.test(wanted + seen)) return true;
  return distance(outline(wanted), outline(seen), false) > slack(wanted);
}

/** How many misreadings a text of this length may have. */
function slack(text: string): number {
  return 1 + Math.floor(text.length / 8);
}

/** The fewest changes that turn `wanted` into `seen`, or with `isPart` into some part of it. */
function distance(wanted: string, seen: string, isPart: boolean): number {
  let row = Array.from({ length: seen.length + 1 }, (_, index) => (isPart ? 0 : index));
  for (let at = 0; at < wanted.length; at++) {
    const next = [at + 1];
    for (let column = 0; column < seen.length; column++) {
      const kept = (row[column] ?? 0) + Number(wanted[at] !== seen[column]);
      next.push(Math.min(kept, (row[column + 1] ?? 0) + 1, (next[column] ?? 0) + 1));
    }
    row = next;
  }
  return isPart ? Math.min(...row) : (row.at(-1) ?? 0);
}
