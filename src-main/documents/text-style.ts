import { codePoint } from 'dingbat-to-unicode';

/** The formatting that changes what a text says. */
export interface TextStyle {
  font?: string;
  position?: 'super' | 'sub' | 'normal';
  struck?: boolean;
  hidden?: boolean;
}

export interface NamedStyle {
  parent?: string;
  own: TextStyle;
}

const FIGURES = '0123456789+-−=()';
const SMALL = { super: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾', sub: '₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎' };
/** These say the same on the line. */
const ORNAMENT = /^(st|nd|rd|th|er|re|ème|[®™©*†‡°ºª,.]+)$/;
const SYMBOL_FONT = /^(Symbol|Webdings|Wingdings( [23])?)\d?$/i;
/** Word moves a symbol font's characters to this private block. */
const PRIVATE_BLOCK = 0xf000;

/** Plain text that says what the formatted text does: 5 μg, 10³, x^(n), ~~90~~. */
export function styled(text: string, { font = '', position = 'normal', struck, hidden }: TextStyle): string {
  if (hidden) return '';
  const [, typeface] = SYMBOL_FONT.exec(font) ?? [];
  const letters = typeface ? text.replace(/[!-\xff\uf020-\uf0ff]/g, (code) => symbolOf(code, typeface)) : text;
  if (position === 'normal' && !struck) return letters;
  return letters.replace(/\S(.*\S)?/s, (words) => {
    const placed = position === 'normal' ? words : offLine(words, position);
    return struck ? `~~${placed}~~` : placed;
  });
}

/** A writer splits text at will, which would leave marks in the middle of a struck-out word. */
export function mended(text: string): string {
  return text.replace(/(?<=[^~\s])~~( ?)~~(?=[^~\s])/g, '$1');
}

export function tickBox(isTicked: boolean): string {
  return isTicked ? '[x]' : '[ ]';
}

/** Looks a style up with all that it inherits. */
export function inherited(styles: ReadonlyMap<string | undefined, NamedStyle>, name: string | undefined): TextStyle {
  const seen = new Set<string>();
  let style: TextStyle = {};
  for (let at = name; at !== undefined && !seen.has(at); at = styles.get(at)?.parent) {
    seen.add(at);
    style = { ...styles.get(at)?.own, ...style };
  }
  return style;
}

function symbolOf(character: string, typeface: string): string {
  return codePoint(typeface, character.charCodeAt(0) % PRIVATE_BLOCK)?.string ?? character;
}

function offLine(words: string, position: 'super' | 'sub'): string {
  if (ORNAMENT.test(words)) return words;
  const small = Array.from(words, (character) => SMALL[position][FIGURES.indexOf(character)]);
  return small.includes(undefined) ? `${position === 'super' ? '^' : '_'}(${words})` : small.join('');
}
