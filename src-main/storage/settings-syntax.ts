import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, type Node, parse, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { lettersOf } from '../../src-shared/names';
import { settingsSchema } from '../../src-shared/settings';
import { damagedFile, type Fields, isGroup, strictJson, type Syntax } from '../base/versioned-file';

export const SETTINGS_VERSION = 1;

const { hotkeys, savedInstructions, overlayPlace } = settingsSchema.shape;
const TOP_KEYS = ['version', ...Object.keys(settingsSchema.shape)];
const INNER_KEYS = new Map<unknown, string[]>([
  ['hotkeys', Object.keys(hotkeys.unwrap().shape)],
  ['savedInstructions', Object.keys(savedInstructions.unwrap().element.shape)],
  ['overlayPlace', Object.keys(overlayPlace.unwrap().shape)],
]);
/** The server tells when a workspace is missing, so a key that only resembles these need not close the file. */
const NOTICED = ['workspaceId', 'workspaceAddress'];
const LENIENT = { allowTrailingComma: true };

/** JSON as people write it: with comments, which a change keeps, and with slips, which must not go unnoticed. */
export const settingsSyntax: Syntax = {
  parse(text, file) {
    const refuse = (offset: number, why: string): never => {
      throw damagedFile(file, `on line ${text.slice(0, offset).split(/\r\n?|\n/).length}, ${why}`);
    };
    const errors: ParseError[] = [];
    const tree = parseTree(text, errors, LENIENT);
    const [first] = errors;
    // The message quotes no value, which may be a secret.
    if (first) refuse(first.offset, `it is not valid JSON (${inWords(printParseErrorCode(first.error))})`);
    const value: unknown = parse(text, [], LENIENT);
    // A newer format has keys of its own, and is refused for its version.
    if (tree && !(isGroup(value) && Number(value.version) > SETTINGS_VERSION)) checkKeys(tree, TOP_KEYS, refuse);
    return value;
  },
  write: (fields, old) => {
    const kept = old && edited(old, [], parse(old), fields);
    // An edit beside a trailing comma can leave a stray one, and then the settings matter more than the comments.
    const errors: ParseError[] = [];
    const isSound = kept && isDeepStrictEqual(parse(kept, errors, LENIENT), fields) && errors.length === 0;
    return isSound ? kept : strictJson.write(fields);
  },
};

function inWords(code: string): string {
  return code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

/** An unknown key is kept for a later release. One that was meant for a setting would leave that at its default. */
function checkKeys(node: Node, known: readonly string[], refuse: (offset: number, why: string) => never): void {
  const seen = new Set<string>();
  for (const child of node.children ?? []) {
    const [name, value] = child.type === 'property' ? (child.children ?? []) : [undefined, child];
    const key = name?.value as string | undefined;
    if (key !== undefined && seen.has(key)) refuse(child.offset, `"${key}" is given twice`);
    if (key !== undefined && !known.includes(key)) {
      const meant =
        known.find((other) => lettersOf(other) === lettersOf(key)) ??
        known.find((other) => !NOTICED.includes(other) && isNear(key, other));
      if (meant) refuse(child.offset, `"${key}" is not a setting, and may be meant for "${meant}"`);
      const outer = TOP_KEYS.find((other) => other !== 'version' && lettersOf(other) === lettersOf(key));
      if (outer) refuse(child.offset, `"${key}" is not a setting there, and "${outer}" belongs at the top`);
    }
    if (key !== undefined) seen.add(key);
    if (value) checkKeys(value, key === undefined ? known : (INNER_KEYS.get(key) ?? []), refuse);
  }
}

function isNear(given: string, known: string): boolean {
  const [a, b] = [lettersOf(given), lettersOf(known)];
  // Such as "blocklist", or "appsBlocked".
  if (b.length >= 8 && a.includes(b.slice(0, 5))) return true;
  if (b.length >= 4 && a.length >= 4 && (a.startsWith(b) || b.startsWith(a))) return true;
  return distance(a, b) <= Math.floor((b.length + 1) / 4);
}

/** The fewest letters to add, drop, change or swap. */
function distance(a: string, b: string): number {
  if (Math.abs(a.length - b.length) > 4) return Infinity;
  const table: number[][] = [];
  const at = (i: number, j: number): number => (i < 0 || j < 0 ? Math.max(i, j) + 1 : (table[i]?.[j] ?? 0));
  for (let i = 0; i < a.length; i++) {
    const row: number[] = (table[i] = []);
    for (let j = 0; j < b.length; j++) {
      const swapped = i > 0 && j > 0 && a[i] === b[j - 1] && a[i - 1] === b[j] ? at(i - 2, j - 2) + 1 : Infinity;
      row[j] = Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i] !== b[j]), swapped);
    }
  }
  return at(a.length - 1, b.length - 1);
}

/** Touches only the values that differ. */
function edited(text: string, path: string[], before: unknown, after: unknown): string {
  if (isDeepStrictEqual(before, after)) return text;
  if (!isGroup(before) || !isGroup(after))
    return applyEdits(text, modify(text, path, after, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
  const keys = Object.keys({ ...after, ...before } satisfies Fields);
  return keys.reduce((sofar, key) => edited(sofar, [...path, key], before[key], after[key]), text);
}
