import type { Attributes } from './archive';
import type { TextStyle } from './text-style';

const POSITIONS: Record<string, TextStyle['position']> = { superscript: 'super', subscript: 'sub' };

export function isOn(flag = '1'): boolean {
  return ['1', 'true', 'on'].includes(flag);
}

/** What one property of a font says, in a docx or an xlsx. */
export function styleOf(element: string, { val, ascii, hAnsi, asciiTheme }: Attributes): TextStyle {
  if (element === 'strike') return { struck: isOn(val) };
  if (element === 'dstrike' && isOn(val)) return { struck: true };
  if (element === 'vanish') return { hidden: isOn(val) };
  if (element === 'vertAlign') return { position: POSITIONS[val ?? ''] ?? 'normal' };
  if (element === 'rFont' || element === 'name') return { font: val };
  const font = asciiTheme ?? ascii ?? hAnsi;
  return element === 'rFonts' && font ? { font } : {};
}
