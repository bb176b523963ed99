import type { AnyNode } from 'acorn';
import { type Failure, isScriptFailure, scriptFailure, setupFailure } from '../../src-shared/failure';
import type { Entries } from '../run/permit';
import { doesWork } from '../script/api';
import { MAX_SCRIPT_LENGTH, parsed, prepare, prepareShared } from '../script/sandbox/preflight';
import {
  calleeOf,
  declaredIn,
  dedented,
  fieldOf,
  indentAt,
  isParams,
  keyOf,
  memberOf,
  type NodeOf,
  numberOf,
  paramsIn,
  stringOf,
  walk,
} from './drafting/syntax';

export const ROUTINE_VERSION = 1;
export const MAX_NAME_LENGTH = 100;
const MAX_SUBTASKS = 100;
const HEADER = "routine({ version: 1, name: 'Add a customer', params: { company: 'Company name' } });";
const SUBTASK = "Write subtask('Goal', () => { … }, () => check).";

/** A function of the file, as a script. */
export interface Piece {
  node: AnyNode;
  /** As a person or the planner sees it, and which line of the file that begins with. */
  shown: string;
  firstLine: number;
  /** As it is run: on the lines that it has in the file, so that errors name those. */
  placed: string;
}

export interface Part {
  node: NodeOf<'CallExpression'>;
  /** With `params` left out, each parameter stands as `[key]`. */
  goal: (params?: Record<string, string>) => string;
  code: Piece;
  check?: Piece;
  before?: Piece;
  risk?: string;
  /** The whole texts of which its check may match a part. */
  accepts: { node: AnyNode; text: Part['goal'] }[];
}

export interface ParsedRoutine {
  source: string;
  name: string;
  nameNode: AnyNode;
  params: Record<string, string>;
  /** The permit of the run that it came from. Without one it runs as the user's own scripts do. */
  places?: Entries;
  /** The file's own declarations as written and as the sandbox takes them, and the names that a script may then use. */
  declarations: string;
  shared: string;
  known: string[];
  parts: Part[];
}

/** Reads the file's structure. Nothing in it is evaluated. `where` is what errors call the file. */
export function parseRoutine(source: string, where: string): ParsedRoutine {
  // A newer format may well be one that this parser would call broken.
  const version = Number(/^\s*routine\(\s*\{[^{}]*?\bversion['"]?\s*:\s*(\d+)/m.exec(source)?.[1]);
  if (version > ROUTINE_VERSION) throw tooNew(where, version);
  try {
    if (source.length > MAX_SCRIPT_LENGTH)
      throw fault(undefined, `It is longer than ${MAX_SCRIPT_LENGTH} characters.`, 'Keep data in a file of rows.');
    return structureOf(source, where);
  } catch (error) {
    const failure = error instanceof RangeError ? fault(undefined, 'It is nested too deeply.', '') : error;
    if (!isScriptFailure(failure)) throw failure;
    throw setupFailure('bad-routine', `In ${where}: ${failure.problem.message}`, failure.problem.remedy);
  }
}

/** For a file that cannot be parsed, which its owner still knows by that name. */
export function guessName(source: string): string | undefined {
  return /\broutine\([^]{0,500}?\bname['"]?\s*:\s*(['"])(.{1,100}?)\1/.exec(source)?.[2];
}

export function isGoodName(name: string): boolean {
  return name.trim() !== '' && name.length <= MAX_NAME_LENGTH && !/\p{Cc}/u.test(name);
}

function tooNew(where: string, version: number): Failure {
  const message = `${where} is a routine for a newer OSCAR (format ${version}; this one reads up to ${ROUTINE_VERSION}).`;
  return setupFailure('newer-format', message, 'Update OSCAR.');
}

function fault(node: AnyNode | undefined, message: string, remedy: string): Failure {
  return scriptFailure('preflight', node ? `Line ${node.loc?.start.line}: ${message}` : message, remedy);
}

function structureOf(source: string, where: string): ParsedRoutine {
  const { body } = parsed(source);
  const topCalls = body
    .flatMap((node) => (node.type === 'ExpressionStatement' ? node.expression : []))
    .filter((node) => node.type === 'CallExpression');
  const [header, second] = topCalls.filter((call) => calleeOf(call) === 'routine');
  if (!header) throw fault(undefined, 'It is no routine, as it does not call routine().', `Begin it with ${HEADER}`);
  if (second) throw fault(second, 'A file holds one routine.', 'Put the other in a file of its own.');
  const { name, nameNode, params, places } = headerOf(header, where);

  const calls = topCalls.filter((call) => calleeOf(call) === 'subtask');
  const own = body.filter(
    (node) => node.type !== 'EmptyStatement' && ![header, ...calls].some(({ start }) => start === node.start),
  );
  for (const node of own) refuseWork(node);
  if (calls.length === 0) throw fault(undefined, 'It has no subtask.', SUBTASK);
  if (calls.length > MAX_SUBTASKS) throw fault(calls[MAX_SUBTASKS], `It has more than ${MAX_SUBTASKS} subtasks.`, '');
  const declarations = own
    .map(
      ({ start, end }, index) => `${breaks(source.slice(own[index - 1]?.end ?? 0, start))}${source.slice(start, end)};`,
    )
    .join('');
  const known = ['params', ...declaredIn(declarations)];
  const shared = prepareShared(declarations);

  const unknown = paramsIn(source).find(({ key }) => !Object.hasOwn(params, key));
  if (unknown)
    throw fault(
      unknown.node,
      `There is no parameter ${JSON.stringify(unknown.key)}.`,
      'Add it to the params of routine().',
    );
  const parts = calls.map((call) => partOf(source, call));
  for (const { code, check, before } of parts)
    for (const piece of [code, check, before]) if (piece) prepare(piece.placed, { readOnly: piece !== code, known });
  return { source, name, nameNode, params, places, declarations, shared, known, parts };
}

function breaks(text: string): string {
  return text.replace(/[^\n]/g, '');
}

/** Declarations are made anew for every script and check, so they must not do anything. */
function refuseWork(statement: AnyNode): void {
  const remedy = 'Outside a subtask there can only be constants and functions.';
  if (statement.type !== 'VariableDeclaration' && statement.type !== 'FunctionDeclaration')
    throw fault(statement, 'This belongs in a subtask.', remedy);
  walk(statement, (node, parents) => {
    const name = calleeOf(node) ?? '';
    if (doesWork(name) && !parents.some(({ type }) => type.includes('Function')))
      throw fault(node, `${name}() belongs in a subtask.`, remedy);
  });
}

function fieldsOf(node: AnyNode, allowed?: readonly string[]): [string, AnyNode][] {
  if (node.type !== 'ObjectExpression') throw fault(node, 'This has to be written out as { … }.', '');
  return node.properties.map((property) => {
    const key = keyOf(property);
    if (key === undefined || property.type !== 'Property') throw fault(property, 'This needs a plain name.', '');
    if (allowed && !allowed.includes(key))
      throw fault(property, `${JSON.stringify(key)} means nothing here.`, `There are ${allowed.join(', ')}.`);
    return [key, property.value];
  });
}

function headerOf(
  call: NodeOf<'CallExpression'>,
  where: string,
): Pick<ParsedRoutine, 'name' | 'nameNode' | 'params' | 'places'> {
  const [header = call] = call.arguments;
  const version = fieldOf(header, 'version');
  const number = numberOf(version);
  if (number !== undefined && number > ROUTINE_VERSION) throw tooNew(where, number);
  if (number !== ROUTINE_VERSION) throw fault(version ?? call, 'routine() needs version: 1.', `Write ${HEADER}`);
  const {
    name: nameNode,
    params,
    places,
  } = Object.fromEntries(fieldsOf(header, ['version', 'name', 'params', 'places']));
  const name = stringOf(nameNode);
  if (!nameNode || name === undefined || !isGoodName(name))
    throw fault(nameNode ?? call, `routine() needs a name of one line, up to ${MAX_NAME_LENGTH} characters.`, '');
  const labels = (params ? fieldsOf(params) : []).map(([key, value]): [string, string] => {
    const label = stringOf(value);
    if (label === undefined) throw fault(value, `The parameter ${key} needs a label in quotes.`, `Write ${HEADER}`);
    if (key === '' || key === '__proto__' || key.includes('='))
      throw fault(value, `A parameter cannot be called ${JSON.stringify(key)}.`, '');
    return [key, label];
  });
  return { name: name.trim(), nameNode, params: Object.fromEntries(labels), places: places && placesOf(places) };
}

function placesOf(node: AnyNode): Entries {
  const lists = Object.fromEntries(fieldsOf(node, ['read', 'change']));
  const entriesOf = (list: AnyNode | undefined): string[] => {
    const entries =
      list?.type === 'ArrayExpression' ? list.elements.map((one) => stringOf(one ?? undefined)) : list && [undefined];
    if (entries?.includes(undefined))
      throw fault(
        list,
        'This takes a list of texts in quotes.',
        "Write places: { read: ['~/Documents'], change: ['https://example.com'] }.",
      );
    return entries?.filter((entry) => entry !== undefined) ?? [];
  };
  return { read: entriesOf(lists.read), change: entriesOf(lists.change) };
}

function partOf(source: string, node: NodeOf<'CallExpression'>): Part {
  const [goal, code, check, options, extra] = node.arguments;
  if (!goal || !code || extra) throw fault(node, 'subtask() takes a goal, its code, a check and options.', SUBTASK);
  const { before, accepts, risky } = Object.fromEntries(
    options ? fieldsOf(options, ['before', 'accepts', 'risky']) : [],
  );
  if (risky && !stringOf(risky)) throw fault(risky, 'risky takes the reason, in quotes.', '');
  if (accepts && accepts.type !== 'ArrayExpression')
    throw fault(accepts, 'accepts takes a list of texts.', "Write accepts: ['The record was saved'].");
  const isLeftOut = !check || ['undefined', 'null'].includes(source.slice(check.start, check.end));
  return {
    node,
    goal: textOf(goal, 'A goal'),
    code: pieceOf(source, code),
    check: isLeftOut ? undefined : pieceOf(source, check, true),
    before: before && pieceOf(source, before),
    risk: stringOf(risky),
    accepts: (accepts?.elements ?? []).flatMap((one) =>
      one ? { node: one, text: textOf(one, 'An entry of accepts') } : [],
    ),
  };
}

function textOf(node: AnyNode, what: string): Part['goal'] {
  const plain = stringOf(node);
  if (plain?.trim()) return () => plain;
  const wrong = fault(node, `${what} is text in quotes, or a template with nothing but \${params.key} in it.`, '');
  if (node.type !== 'TemplateLiteral' || plain !== undefined) throw wrong;
  const keys = node.expressions.map((one) => {
    const key = one.type === 'MemberExpression' && isParams(one.object) ? memberOf(one) : undefined;
    if (key === undefined) throw wrong;
    return key;
  });
  return (params) =>
    node.quasis
      .map(({ value }, index) => {
        const key = keys[index];
        return `${value.cooked}${key === undefined ? '' : (params?.[key] ?? `[${key}]`)}`;
      })
      .join('');
}

function pieceOf(source: string, node: AnyNode, isCheck = false): Piece {
  const at = (start: number, text: string, lead = ''): Piece => {
    const skipped = text.length - text.trimStart().length;
    const shown = dedented(text.trim(), indentAt(source, start + skipped).length);
    const firstLine = breaks(source.slice(0, start + skipped)).length + 1;
    return { node, shown: lead + shown, firstLine, placed: lead + breaks(source.slice(0, start)) + text };
  };
  if (node.type === 'Identifier') return at(node.start, `${node.name}(${isCheck ? 'before' : ''})`);
  if ((node.type !== 'ArrowFunctionExpression' && node.type !== 'FunctionExpression') || node.generator)
    throw fault(node, 'This has to be a function: () => …', SUBTASK);
  const [taken, more] = node.params;
  if (more || (taken && !isCheck)) throw fault(node, 'Only a check takes a value, which is that of `before`.', '');
  const pattern = taken && source.slice(taken.start, taken.end).replace(/\s+/g, ' ');
  const lead = pattern === undefined || pattern === 'before' ? '' : `const [${pattern}] = [before]; `;
  const { start, end, type } = node.body;
  if (type === 'BlockStatement') return at(start + 1, source.slice(start + 1, end - 1), lead);
  const text = source.slice(start, end);
  return at(start, text.startsWith('{') ? `(${text})` : text, lead);
}
