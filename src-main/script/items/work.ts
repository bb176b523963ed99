import { createHash } from 'node:crypto';
import type { AnyNode } from 'acorn';
import { full } from 'acorn-walk';
import { z } from 'zod';
import { ROLES } from '../../../src-shared/elements';
import { normalise } from '../../screen/query';
import { VERB_NAMES } from '../api';
import { EACH_IN_SCOPE, parsed } from '../sandbox/preflight';

const MAX_VARIABLES = 200;
/** A rewritten loop adds and drops these freely. */
const FORMALITIES = new Set<string>(['', ...ROLES]);
const IGNORED_CALLS = new Set(['log', 'wait', 'waitFor', 'Error']);

export const workSchema = z.object({
  /** Digests of the loop's body and of its check. */
  body: z.string(),
  check: z.string().optional(),
  /** Digests of the names, texts and columns that the body uses. Missing in a journal of version 1. */
  words: z.array(z.string()).optional(),
  /** The bodies of all the loops in its script, which are other work than it is. */
  beside: z.array(z.string()),
  /** `open`: the loop has not reached its end. `settled`: it has, and nothing has put its result in doubt. */
  state: z.enum(['open', 'ended', 'settled']),
});
/** What a loop does to each of its items. */
export type Work = z.infer<typeof workSchema>;

const valuesSchema = z.array(z.object({ source: z.string().optional(), words: z.array(z.string()).default([]) }));

/** A journal only compares, so it keeps no text. */
export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 16);
}

export function digestOfCode(source: string): string {
  return digestOf(source.replaceAll(EACH_IN_SCOPE, 'each'));
}

/** `alike`: one uses all that the other does, and maybe more. `other`: each uses something that the other does not. */
export function likeness(a: Work, b: Work): 'same' | 'alike' | 'other' {
  if (!a.words || !b.words) return a.body === b.body ? 'same' : 'alike';
  const [ours, theirs] = [new Set(a.words), new Set(b.words)];
  const [isWithin, isAround] = [a.words.every((word) => theirs.has(word)), b.words.every((word) => ours.has(word))];
  return isWithin && isAround ? 'same' : isWithin || isAround ? 'alike' : 'other';
}

/** Digests of the bodies that are written out in the loops of a prepared script. */
export function bodiesIn(script: string): string[] {
  const bodies: string[] = [];
  if (!script.includes(EACH_IN_SCOPE)) return bodies;
  full(parsed(script), (node) => {
    if (node.type !== 'CallExpression' || script.slice(node.callee.start, node.callee.end) !== EACH_IN_SCOPE) return;
    const [, body] = node.arguments;
    if (body) bodies.push(digestOfCode(script.slice(body.start, body.end)));
  });
  return bodies;
}

/** The words of a body and of the functions that it calls. `valuesOf` asks the script what its variables hold. */
export async function wordsOf(body: string, valuesOf: (names: string[]) => Promise<unknown>): Promise<string[]> {
  const words = new Set<string>();
  const asked = new Set<string>([...VERB_NAMES, 'files', 'eval', '$each', '$await', 'params']);
  for (const sources = [body]; sources.length > 0 && asked.size < MAX_VARIABLES;) {
    const names = sources.splice(0).flatMap((source) => freeNamesIn(source, words));
    const fresh = [...new Set(names)].filter((name) => !asked.has(name));
    for (const name of fresh) asked.add(name);
    const values = fresh.length > 0 ? valuesSchema.catch([]).parse(await valuesOf(fresh)) : [];
    for (const value of values) {
      if (value.source !== undefined) sources.push(value.source);
      for (const word of value.words) words.add(word);
    }
  }
  const plain = [...words].map((word) => normalise(word)).filter((word) => !FORMALITIES.has(word));
  return [...new Set(plain)].map(digestOf).sort();
}

/** Adds the function's own words to `words`. */
function freeNamesIn(source: string, words: Set<string>): string[] {
  const nodes: { node: AnyNode; isDeclared: boolean }[] = [];
  try {
    full(parsed(`(${source})`), (node, _state, seenAs) =>
      nodes.push({ node, isDeclared: seenAs === 'VariablePattern' }),
    );
  } catch {
    // A built-in function has no source, and a method is no expression.
    return [];
  }
  const calls = nodes.flatMap(({ node }) =>
    node.type === 'CallExpression' || node.type === 'NewExpression' ? [node] : [],
  );
  const callees = new Set<AnyNode>(calls.map(({ callee }) => callee));
  const asides = calls.filter(({ callee }) => callee.type === 'Identifier' && IGNORED_CALLS.has(callee.name));
  const [used, declared] = [new Set<string>(), new Set<string>()];
  for (const { node, isDeclared } of nodes) {
    if (asides.some(({ start, end }) => node.start >= start && node.end <= end)) continue;
    if (node.type === 'Identifier') (isDeclared ? declared : used).add(node.name);
    if (node.type === 'Literal' && ['string', 'number'].includes(typeof node.value)) words.add(String(node.value));
    if (node.type === 'TemplateLiteral') for (const { value } of node.quasis) words.add(value.raw);
    if (node.type === 'MemberExpression' && !node.computed && !callees.has(node) && node.property.type === 'Identifier')
      words.add(node.property.name);
    if (node.type === 'ObjectPattern')
      for (const one of node.properties)
        if (one.type === 'Property' && one.key.type === 'Identifier') words.add(one.key.name);
  }
  return [...used].filter((name) => !declared.has(name));
}
