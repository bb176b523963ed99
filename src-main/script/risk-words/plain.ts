/** Scripts whose words are not set apart by spaces, or, as in Korean, run on into their endings. */
const UNSPACED = '\\u0e00-\\u0e7f\\u3005\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af';
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`);
const CHANGE_OF_SCRIPT = new RegExp(`(?<=[${UNSPACED}])(?=[^${UNSPACED}])|(?<=[^${UNSPACED}])(?=[${UNSPACED}])`, 'g');
const MNEMONIC = /\([_&~]?[a-z0-9]\)|[&~](?=\S)|_(?=[^_]*$)(?<=^[^_]*_)/gi;
const SHORTCUT =
  /\s\(?(((ctrl|control|strg|ctl|alt|shift|umschalt|maj|mayús|cmd|command|meta|super|option)\s?\+\s?){1,4}\S{1,12}|[⌃⌥⇧⌘]+\S+|f\d\d?\)?)\s*$|(?<=\S)\t\S{1,9}$/i;

export function isUnspaced(text: string): boolean {
  return IS_UNSPACED.test(text);
}

/** Pixels are often read without their accents. A short word keeps them, as "gửi" is not "GUI". */
function withoutAccents(word: string): string {
  const accents = word.length < 6 ? /(?<=[α-ω])[\u0300-\u036f]+/g : /[\u0300-\u036f]/g;
  return word.normalize('NFD').replace(accents, '').normalize('NFC');
}

/** The words of a label, in lower case and one space apart, without its mnemonic, punctuation or shortcut. */
export function plain(label: string): string {
  return (
    label
      .normalize('NFKC')
      .replace(/\p{Cf}/gu, '')
      .replace(SHORTCUT, '')
      .replace(MNEMONIC, '')
      .toLowerCase()
      // The dot of a Turkish capital I, and the optional vowels of Hebrew and Arabic.
      .replace(/[\u0307\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f]/g, '')
      .replace(CHANGE_OF_SCRIPT, ' ')
      .split(/[^\p{L}\p{M}\p{N}]+/u)
      .filter((word) => word !== '')
      .map((word) => (/^[a-z0-9]*$/.test(word) ? word : withoutAccents(word)))
      .join(' ')
  );
}

/** Plain words with their two ends marked, so that a term can ask to stand first or last. */
export function framed(words: string): string {
  return `^ ${words} $`;
}

/** What to look for in framed words. A term is plain words, after "^" if they stand first and before "$" if last. */
export function needle(term: string): string {
  const words = term.replace(/^\^|\$$/g, '');
  const before = term.startsWith('^') ? '^ ' : isUnspaced(words.slice(0, 1)) ? '' : ' ';
  const after = term.endsWith('$') ? ' $' : isUnspaced(words.slice(-1)) ? '' : ' ';
  return before + words + after;
}
