import type { AnyNode } from 'acorn';
import MagicString from 'magic-string';
import type { Effect, Meaning } from '../../../src-shared/trace';
import { targetCount, VERBS } from '../../script/api';
import { parsed } from '../../script/sandbox/preflight';
import { calleeOf, fieldOf, keyOf, numberOf, objectText, quoted, rewritten, soleCall, stringOf, walk } from './syntax';

const PLAIN_NUMBERS = new Set(['x', 'y', 'nth', 'count', 'timeout']);

/** A number or a point that is written out, in the words of `Meaning.written`. */
function writtenAs(node: AnyNode): string | undefined {
  if (node.type === 'CallExpression' && calleeOf(node) === 'at') return `at(${node.arguments.map(numberOf).join()})`;
  const [x, y] = [numberOf(fieldOf(node, 'x')), numberOf(fieldOf(node, 'y'))];
  return x === undefined || y === undefined ? numberOf(node)?.toString() : `point(${Math.round(x)},${Math.round(y)})`;
}

function isTarget(node: AnyNode, [parent, ...above]: AnyNode[]): boolean {
  if (parent?.type === 'ArrayExpression') return isTarget(parent, above);
  if (parent?.type !== 'CallExpression') return ['into', 'near'].includes(keyOf(parent) ?? '');
  return parent.arguments.slice(0, targetCount(calleeOf(parent) ?? '')).some((one) => one === node);
}

/** Where a script keeps a mark for later: in a variable, a list or a table, or on the way to a function of its own. */
function isKept([parent]: AnyNode[]): boolean {
  if (parent?.type === 'Property') return !PLAIN_NUMBERS.has(keyOf(parent) ?? '');
  if (parent?.type === 'CallExpression') return parent.callee.type === 'Identifier' && !VERBS.has(parent.callee.name);
  return ['VariableDeclarator', 'ArrayExpression', 'ConditionalExpression'].includes(parent?.type ?? '');
}

function textOf({ query, offset }: Pick<Meaning, 'query' | 'offset'>): string {
  return offset ? `within(${objectText(query)}, ${offset.x}, ${offset.y})` : objectText(query);
}

function directIn(code: string): string[] {
  const found: string[] = [];
  walk(parsed(code), (node, parents) => {
    const written = writtenAs(node);
    if (written !== undefined && (isTarget(node, parents) || written.startsWith('at('))) found.push(written);
  });
  return found;
}

/** Whether the code still holds a mark id or a point, which mean nothing in another run. */
export function hasFixedTarget(code: string): boolean {
  return directIn(code).length > 0;
}

/** Those of a script's marks that it did not write where it used them. */
export function indirectMarks(code: string, used: readonly Meaning[]): string[] {
  const direct = directIn(code);
  return used.map(({ written }) => written).filter((written) => /^\d/.test(written) && !direct.includes(written));
}

/** Puts queries for mark ids and points. Of several meanings the first counts. */
export function withQueries(code: string, meanings: readonly Meaning[], indirect: readonly string[] = []): string {
  return rewritten(code, (node, parents) => {
    const written = writtenAs(node);
    if (written === undefined) return undefined;
    const isPart = parents.some((parent) => writtenAs(parent) !== undefined);
    const isMeant =
      node.type !== 'Literal' || isTarget(node, parents) || (indirect.includes(written) && isKept(parents));
    const meaning = isMeant && !isPart ? meanings.find((one) => one.written === written) : undefined;
    return meaning && textOf(meaning);
  });
}

/** A plain input as it was really made. Undefined when the user's change cannot be written into it. */
export function asSent(text: string, { edit, intoEmpty }: Effect): string | undefined {
  const call = soleCall(text);
  const name = calleeOf(call) ?? '';
  if (!call || !VERBS.has(name) || name === 'each') return edit ? undefined : replacing(text, intoEmpty);
  const [first, second] = call.arguments;
  const words = name === 'choose' ? second : targetCount(name) || name === 'menu' ? undefined : first;
  const target = name === 'type' ? fieldOf(second, 'into') : targetCount(name) ? first : undefined;
  if ((edit?.text !== undefined && !words) || (edit?.query && !target)) return undefined;
  const sent = new MagicString(text);
  if (words && edit?.text !== undefined) sent.update(words.start, words.end, quoted(edit.text));
  if (target && edit?.query) sent.update(target.start, target.end, objectText(edit.query));
  return replacing(sent.toString(), intoEmpty);
}

/** A click on a tick box, made to leave the box as it did then, however a replay finds it. */
export function asTicking(text: string, effect: Effect | undefined): string {
  const call = effect?.wasTicked === undefined ? undefined : soleCall(text);
  const [target, options] = calleeOf(call) === 'click' ? (call?.arguments ?? []) : [];
  if (!target || options || stringOf(fieldOf(target, 'role')) !== 'checkbox') return text;
  const isTicked = `find(${text.slice(target.start, target.end)}).states.includes('checked')`;
  return `if (${effect?.wasTicked ? '' : '!'}${isTicked})\n  ${text}`;
}

/** A field that was empty may not be next time, such as after a row that was cut off halfway. */
function replacing(code: string, wasEmpty = false): string {
  if (!wasEmpty) return code;
  return rewritten(code, (node, [parent, call]) => {
    const isInto = keyOf(node) === 'into' && calleeOf(call) === 'type' && !fieldOf(parent, 'replace');
    return isInto ? `${code.slice(node.start, node.end)}, replace: true` : undefined;
  });
}
