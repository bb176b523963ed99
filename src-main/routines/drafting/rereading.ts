import { literalPattern } from '../../../src-shared/escaping';
import { type Attempt, picksWindow } from './attempts';
import { objectText } from './syntax';
import { holds } from './values';

/** Words of four letters or more, and Chinese ones by pairs of characters. */
function termsOf(text: string): string[] {
  const found = text.toLowerCase().matchAll(/(?=(\p{Script=Han}{2}))|([^\P{L}\p{Script=Han}]{4,})/gu);
  return [...found].map(([, pair, word]) => pair ?? word ?? '');
}

/**
 * An expression that reads the value from where the screen had it when this attempt began. There is one only if that
 * place is beyond doubt: a single field or text with a label that `asked` names, and no other like it. To pick one of
 * several, such as the largest, was the planner's judgement, which no label repeats.
 */
export function readingOf(
  value: string,
  { screen }: Attempt,
  asked: string,
  others: readonly string[],
): string | undefined {
  const { shown, next } = screen ?? {};
  if (!shown || !next || picksWindow(next)) return undefined;
  const [control, rival] = shown.controls.filter((one) => holds(`${one.name}\n${one.value ?? ''}`, value));
  if (!control || rival || control.inRecord || control.isPixels || control.window !== next.window) return undefined;
  const { role, name } = control;
  const isField = control.value === value && role === 'textbox' && !holds(name, value);
  const [before = '', after = '', ...more] = isField ? [name] : name.split(value);
  const label = before.replace(/\P{L}+$/u, '');
  const terms = termsOf(label);
  const isAlike = (one: typeof control): boolean =>
    one !== control &&
    (isField
      ? one.role === role && holds(one.name, label, 'i')
      : holds(one.name, label, 'i') || (/\d/.test(one.name) && terms.some((term) => holds(one.name, term, 'i'))));
  if (more.length > 0 || (!isField && !holds(name, value)) || /\d/.test(before + after)) return undefined;
  if (!terms.some((term) => asked.toLowerCase().includes(term)) || shown.controls.some(isAlike)) return undefined;
  if (others.some((other) => holds(before + after, other, 'i'))) return undefined;
  if (isField) return `read(${objectText({ role, name })})`;
  const isNumber = /^-?\d[\d.,]*$/.test(value);
  // Where words end is known only from a colon before them, and nothing after.
  if (!isNumber && !(/[:：]\s*$/.test(before) && after === '') && !/^\S*\d\S*$/.test(value)) return undefined;
  const shape = isNumber ? '-?\\d[\\d.,]*' : /^\S*\d\S*$/.test(value) ? '\\S*\\d\\S*' : '.+';
  const { source } = new RegExp(`^${literalPattern(before)}(${shape})${literalPattern(after)}$`);
  return `partOfText(${objectText({ role, name: label })}, /${source}/)`;
}
