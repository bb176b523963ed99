import { type Action, entersData } from '../../../src-shared/action';
import { parsed } from '../../script/sandbox/preflight';
import { calleeOf, isIdentifier, textIn, walk } from './syntax';
import { FILE, holds, TABLE_FILE, type Use, useOf } from './values';

export interface Parameter {
  key: string;
  label: string;
  value: string;
}

const ADDRESS = /^https?:\/\//;
const QUOTED = /"([^"\n]+)"|“([^”\n]+)”|„([^“\n]+)“|「([^」\n]+)」|«\s*([^»\n]+?)\s*»|(?<!\w)['‘]([^'’\n]+)['’](?!\w)/g;
const PROPER_NAME = /(?<=[\p{L}\d,:] )\p{Lu}[\p{L}-]+(?: \p{Lu}[\p{L}-]+)*/gu;

/** The pieces of an instruction that are plainly data: quotations, files, addresses, dates and longer numbers. */
function tokensOf(words: string): string[] {
  const quotations = [...words.matchAll(QUOTED)].flatMap((match) => match.slice(1).filter(Boolean));
  const single = words
    .split(/[\s\p{Script=Han}，。]+/u)
    .map((word) => word.replace(/^[("'“‘<]+|[)"'”’>.,;:!?]+$/g, ''))
    .filter(
      (word) => FILE.test(word) || ADDRESS.test(word) || /.@.+\./.test(word) || (word.length > 2 && /\d/.test(word)),
    );
  return [...quotations, ...single];
}

function valuesIn(text: string, use: Use, words: string, tokens: readonly string[]): string[] {
  if (text.trim() === '' || use === 'fixed' || use === 'other' || use === 'sought') return [];
  const trimmed = text.trim();
  const isWhole = use === 'entered' ? holds(words, trimmed, 'i') : use !== 'label' && holds(words, trimmed);
  if (isWhole && /[\p{L}\d]/u.test(trimmed)) return [trimmed];
  // A button's label is the application's word, also where the user quotes it.
  if (use === 'label') return tokens.filter((token) => token === text && /[\d@.]/.test(token));
  const names = use === 'entered' ? (words.match(PROPER_NAME) ?? []) : [];
  const found = [...tokens, ...names].filter((token) => holds(text, token));
  return found.filter((token) => !found.some((other) => other !== token && other.includes(token)));
}

export function labelOf(value: string, actions: readonly Action[]): string {
  const field = actions.find((action) => entersData(action) && action.text?.trim() === value);
  const name = (field?.target?.name ?? '')
    .replace(/[\s:*…]+$/, '')
    .replace(/^(?:please )?(?:enter|type|choose|select) (?:the |an? |your )?(.)/i, (_all, first: string) =>
      first.toUpperCase(),
    )
    .trim();
  if (ADDRESS.test(value)) return 'Address';
  if ((FILE.test(value) || TABLE_FILE.test(value)) && /^(|name|file name)$/i.test(name)) return 'File';
  // A cell is named by its place, and a combo box without a label by what it shows.
  if (name !== '' && name.length <= 40 && name !== value && field?.target?.role !== 'cell') return name;
  if (/.@.+\./.test(value)) return 'Email';
  return /^[\d.,]+$/.test(value) ? 'Number' : 'Text';
}

function keyFor(label: string): string {
  const [first = '', ...rest] = label.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const key = first + rest.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
  return isIdentifier(key) ? key : 'text';
}

/**
 * The values that the user gave in `words` and that the scripts enter, open or pick, each named after its field. The
 * items of a list that a script loops over stay as they are.
 */
export function findParameters(scripts: readonly string[], words: string, actions: readonly Action[]): Parameter[] {
  const tokens = tokensOf(words);
  const values = new Set<string>();
  // A string in a variable may as well be the name of a window or a field.
  const wasEntered = (value: string): boolean =>
    FILE.test(value) ||
    TABLE_FILE.test(value) ||
    actions.some(
      ({ verb, text }) => /^(type|choose|open)$/.test(verb) && holds(text ?? '', value, verb === 'open' ? '' : 'i'),
    );
  for (const script of scripts) {
    walk(parsed(script), (node, parents) => {
      const isNumber = node.type === 'Literal' && /^(type|choose)$/.test(calleeOf(parents[0]) ?? '');
      const text = textIn(node) ?? (isNumber ? node.raw : '');
      const use = useOf(node, parents);
      for (const value of valuesIn(text ?? '', use, words, tokens))
        if (use !== 'entered' || wasEntered(value)) values.add(value);
    });
  }
  const parameters: Parameter[] = [];
  for (const value of values)
    if (!value.includes('{{secret:')) parameters.push(parameterFor(labelOf(value, actions), value, parameters));
  return parameters;
}

/** With a number after its key and label if another has that key. */
export function parameterFor(
  label: string,
  value: string,
  others: readonly Parameter[],
  key = keyFor(label),
): Parameter {
  let count = 1;
  while (others.some((other) => other.key === (count > 1 ? key + count : key))) count++;
  return count > 1 ? { key: key + count, label: `${label} ${count}`, value } : { key, label, value };
}
