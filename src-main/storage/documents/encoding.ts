import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { refusal } from './limits';

/** What office programs save text in. */
const ENCODINGS = `ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be
  cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 gb18030 big5hkscs cp932 cp949`.split(/\s+/);
/** An encoding stays in the running with this share of the best score. */
const CLOSE = 0.5;
/** Windows-1252 is far commoner than the code pages that share most of its letters, so it has only to draw level. */
const LEVEL = 0.9;
const RARER = /^Windows-125[07]$/;
/** Any bytes can be read in a Latin code page, but no language has signs in the midst of accented letters. */
const LATIN = /^Windows-125[0247]$/;
const GARBLED = /\ufffd|[^\p{ASCII}\s][¡-ª¬-¯²-¹‚ƒ†‡ˆ‰‹›˜][^\p{ASCII}\s]/u;

/** The text with LF line ends, or undefined if the bytes are not text. It refuses where they can be read two ways. */
export function decodeText(bytes: Buffer, stated?: string): string | undefined {
  if (stated !== undefined && !iconv.encodingExists(stated))
    throw refusal('bad-encoding', `cannot be read as "${String(stated)}".`, 'Name an encoding such as windows-1250.');
  const ranked = stated
    ? [{ encoding: stated, confidence: 1 }]
    : chardet.detectAll(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1, ignoreThreshold: true });
  const top = ranked[0]?.confidence ?? 0;
  const close = ranked.flatMap(({ encoding, confidence }) =>
    encoding && confidence >= top * CLOSE
      ? { encoding, isLevel: confidence >= top * LEVEL, text: iconv.decode(bytes, encoding.replace('-SIG', '')) }
      : [],
  );
  const western = close.find(({ encoding }) => encoding === 'Windows-1252');
  const isWestern = close.some(({ isLevel, text }) => isLevel && text === western?.text);
  const [best, ...rivals] = close.filter(({ encoding }) => !(isWestern && RARER.test(encoding)));
  if (!best) return undefined;
  const rival = rivals.find(({ text }) => text !== best.text);
  if (rival || (!stated && LATIN.test(best.encoding) && GARBLED.test(best.text)))
    throw refusal(
      'bad-encoding',
      `is not UTF-8, and its encoding is unclear${rival ? `: it may be ${best.encoding} or ${rival.encoding}` : ''}.`,
      'Save it as UTF-8 ("CSV UTF-8" in Excel), or give the option encoding (--encoding for a job).',
    );
  return best.text.replace(/\r\n?/g, '\n');
}
