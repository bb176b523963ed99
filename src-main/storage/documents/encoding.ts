import { isUtf8 } from 'node:buffer';
import { analyse } from 'chardet';
import iconv from 'iconv-lite';

/** Longest first: UTF-32's begins like UTF-16's. */
const MARKS = [
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['efbbbf', 'utf-8'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
] as const;
const SAMPLE_BYTES = 32_768;
const NON_ASCII_RUN = /\P{ASCII}+/gu;
const UNDECODED = '\ufffd';

/** The text with LF line ends, or undefined if the bytes are not text. */
export function decodeText(bytes: Buffer): string | undefined {
  const decoded = iconv.decode(bytes, encodingOf(bytes));
  // DOS ended a file with Ctrl+Z.
  const text = decoded.endsWith('\x1a') ? decoded.slice(0, -1) : decoded;
  const sample = text.slice(0, SAMPLE_BYTES);
  // The escape character is common in logs.
  const controls = count(sample.replaceAll('\x1b', ''), /[^\P{Cc}\s]/gu);
  // A stray control character does not make a text binary, but a zero byte in a short one does.
  if (controls > Math.max(sample.includes('\0') ? 0 : 2, sample.length / 50)) return undefined;
  return text.replace(/\r\n?/g, '\n');
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

function encodingOf(bytes: Buffer): string {
  const start = bytes.toString('hex', 0, 4);
  return (
    MARKS.find(([mark]) => start.startsWith(mark))?.[1] ??
    unmarkedUtf16(bytes) ??
    (isUtf8(bytes) ? 'utf-8' : legacyEncoding(bytes))
  );
}

/** Each ASCII character of UTF-16 has a zero byte, always on the same side. */
function unmarkedUtf16(bytes: Buffer): string | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zeros = (side: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === side).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (bytes.length % 2 === 1 || Math.max(even, odd) <= Math.max(sample.length / 40, 4 * Math.min(even, odd)))
    return undefined;
  const encoding = odd > even ? 'utf-16le' : 'utf-16be';
  return /[\p{Cn}\p{Co}]|[^\P{Cc}\s]/u.test(iconv.decode(sample, encoding)) ? undefined : encoding;
}

/**
 * Statistical detection needs a few sentences, and an ordinary table has a dozen names. So the three common
 * encodings are judged by how natural their reading looks, and chardet decides when it is sure or none fits.
 */
function legacyEncoding(bytes: Buffer): string {
  const from = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 256);
  const sample = bytes.subarray(from, from + SAMPLE_BYTES);

  // UTF-8 that was cut off, or has a stray byte.
  const asUtf8 = sample.toString('utf8');
  if (count(asUtf8, /[^\p{ASCII}\ufffd]/gu) >= 4 * Math.max(1, count(asUtf8, /\ufffd/g))) return 'utf-8';

  const readings = [
    { encoding: 'windows-1252', fit: fit(sample, 'windows-1252', westernRun) },
    { encoding: 'gb18030', fit: fit(sample, 'gb18030', eastAsianRun('gb18030', chineseCharacter)) },
    { encoding: 'shift_jis', fit: fit(sample, 'shift_jis', eastAsianRun('shift_jis', japaneseCharacter)) },
  ];
  const best = readings.reduce((a, b) => (b.fit > a.fit ? b : a));
  if (best.encoding === 'windows-1252' && best.fit > 0.9) return best.encoding;
  const [guess] = analyse(sample).filter(({ name }) => iconv.encodingExists(name) && !/^(UTF|ISO-8859-1$)/.test(name));
  return guess && (guess.confidence >= 90 || (best.fit < 0.6 && guess.confidence >= 15)) ? guess.name : best.encoding;
}

/** How natural a run of non-ASCII characters looks, from 0 to 1. `inWord`: it touches a Latin letter. */
type Judge = (run: string, inWord: boolean) => number;

function fit(sample: Buffer, encoding: string, judge: Judge): number {
  const text = iconv.decode(sample, encoding);
  let [sum, total] = [0, 0];
  for (const { 0: run, index } of text.matchAll(NON_ASCII_RUN)) {
    const inWord = /[a-z]/i.test(text.charAt(index - 1) + text.charAt(index + run.length));
    sum += (run.includes(UNDECODED) ? -1 : judge(run, inWord)) * run.length;
    total += run.length;
  }
  return sum / Math.max(1, total);
}

function westernRun(run: string, inWord: boolean): number {
  // These are rare in Western text, and are the first bytes of everyday Shift-JIS.
  if (/[ƒ‚†‡ˆ‰‹›˜ŽžŸ]/.test(run)) return 0.2;
  if (run.length === 1 || /^[\s«»“”„‘’…–—•€£°]+\p{L}?$|^\p{L}[\s«»“”’…]+$/u.test(run)) return 1;
  return inWord && run.length <= 3 ? 0.9 : 0.2;
}

function eastAsianRun(encoding: string, judgeCharacter: (first: number, second?: number) => number): Judge {
  return (run, inWord) => {
    const scores = Array.from(run, (character) => {
      const [first = 0, second] = iconv.encode(character, encoding);
      return judgeCharacter(first, second);
    });
    // One ideograph inside a Latin word is an accented letter misread.
    return (scores.reduce((a, b) => a + b) / scores.length) * (inWord && scores.length === 1 ? 0.4 : 1);
  };
}

/** GB 2312 holds the everyday characters, the commoner half first. */
function chineseCharacter(first: number, second = 0): number {
  if (first < 0xa1 || second < 0xa1) return 0.4;
  return first <= 0xd7 ? 1 : 0.7;
}

/** Kana and first-level kanji come first. A single byte is half-width katakana. */
function japaneseCharacter(first: number, second?: number): number {
  if (second === undefined) return 0.5;
  return first <= 0x98 ? 1 : first <= 0xea ? 0.6 : 0;
}
