import { isAscii } from 'node:buffer';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { scriptFailure } from '../../src-shared/failure';

/** What office programs save text in. */
const ENCODINGS = `ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be
  cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 gb18030 big5hkscs cp932 cp949`.split(/\s+/);
/** Bytes that fit none come out as ASCII, where they would otherwise pass for Windows-1252. */
const OPTIONS = { includeEncodings: ENCODINGS, noMatchEncoding: 'ascii', ignoreThreshold: true };
/** An encoding stays in the running with this share of the best score. */
const CLOSE = 0.5;
/** These share most of their letters with Windows-1252, which is far commoner. */
const NEAR_WESTERN = /^Windows-125[07]$/;

/** The text with LF line ends, or undefined if the bytes are not text. It refuses where they can be read two ways. */
export function decodeText(bytes: Buffer, stated?: string): string | undefined {
  if (stated !== undefined && !iconv.encodingExists(stated))
    throw scriptFailure(
      'bad-encoding',
      `cannot be read as "${String(stated)}".`,
      'Name an encoding such as windows-1250.',
    );
  const ranked = stated
    ? [{ encoding: stated, confidence: 1 }]
    : chardet.detectAll(bytes, { ...OPTIONS, maxBytes: bytes.length + 1 });
  const readings = ranked.flatMap(({ encoding, confidence }) =>
    encoding && confidence >= (ranked[0]?.confidence ?? 0) * CLOSE
      ? { encoding, text: iconv.decode(bytes, encoding.replace('-SIG', '')) }
      : [],
  );
  const western = readings.find(({ encoding }) => encoding === 'Windows-1252')?.text;
  const agreed = readings.find(({ encoding, text }) => encoding === 'Windows-1250' && text === western);
  const [best, ...others] = agreed ? [agreed] : readings;
  if (!best) return undefined;
  const rival = others.find(
    ({ encoding, text }) => text !== best.text && !(best.text === western && NEAR_WESTERN.test(encoding)),
  );
  if (!rival && (best.encoding !== 'ascii' || isAscii(bytes))) return best.text.replace(/\r\n?/g, '\n');
  throw scriptFailure(
    'bad-encoding',
    `is not UTF-8, and its encoding is unclear${rival ? `: it may be ${best.encoding} or ${rival.encoding}` : ''}.`,
    'Save it as UTF-8 ("CSV UTF-8" in Excel), or give the option encoding (--encoding for a job).',
  );
}
