import MagicString from 'magic-string';
import { type AnyNode, type Comment, Parser, type Program } from 'acorn';
import { full } from 'acorn-walk';
import { type Failure, messageOf, scriptFailure } from '../../../src-shared/failure';
import { doesWork, VERB_NAMES } from '../api';

export const MAX_SCRIPT_LENGTH = 200_000;

const BUILT_IN = `globalThis undefined NaN Infinity arguments console before Object Function Array String Number Boolean
  Symbol BigInt Math JSON Date RegExp Map Set WeakMap WeakSet Reflect Proxy Error TypeError RangeError SyntaxError
  ReferenceError ArrayBuffer DataView Uint8Array Int32Array Uint32Array Float64Array parseInt parseFloat isNaN isFinite
  encodeURI decodeURI encodeURIComponent decodeURIComponent eval`.split(/\s+/);
export const EACH_IN_SCOPE = '$each(($name) => eval($name))';
const NO_HOST =
  'Scripts have no Node, browser, network, shell, timers or promises: use plain JavaScript and the script API, whose calls are synchronous.';

/** Models write `await` in plain callbacks too. */
const LenientParser = Parser.extend((base) => {
  const lenient = class extends base {};
  Object.defineProperty(lenient.prototype, 'canAwait', { value: true });
  return lenient;
});

interface PreflightOptions {
  readOnly: boolean;
  /** What is defined beside the script API. */
  known?: readonly string[];
}

/**
 * Finds what is sure to break before any of the script runs, so that such a script sends no input. Returns the body of
 * a function that gives the value of the script's last expression, line for line the same and with nothing asynchronous.
 */
export function prepare(code: string, options: PreflightOptions): string {
  return checked(code, options, true);
}

/** The same for the declarations that a routine's subtasks share. They stay a script of their own. */
export function prepareShared(code: string): string {
  return checked(code, { readOnly: false, known: ['params'] }, false);
}

function checked(code: string, options: PreflightOptions, isBody: boolean): string {
  if (code.length > MAX_SCRIPT_LENGTH) {
    throw scriptFailure(
      'too-long',
      `The script is longer than ${MAX_SCRIPT_LENGTH} characters.`,
      'Keep data in a file, and read it with files.read or files.rows.',
    );
  }
  try {
    return rewritten(code.replace(/^#!/, '//'), options, isBody);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw scriptFailure('preflight', 'The script is nested too deeply.', 'Write it in simpler statements.');
  }
}

function rewritten(source: string, { readOnly, known = [] }: PreflightOptions, isBody: boolean): string {
  const program = parsed(source);
  const globals = new Set([...BUILT_IN, ...VERB_NAMES.map((name) => name.split('.')[0])]);
  const declared = new Set(known);
  const used: (AnyNode & { type: 'Identifier' })[] = [];
  const probed = new Set<AnyNode>();
  const edited = new MagicString(source);
  const loops: AnyNode[] = [];
  /** What is taken of each name, such as `.read` of `files`. */
  const members = new Map<AnyNode, string>();
  const blank = (start: number, word: string): void => {
    const at = source.indexOf(word, start);
    edited.update(at, at + word.length, ' '.repeat(word.length));
  };

  full(program, (node, _state, seenAs) => {
    if (node.type === 'Identifier') {
      if (seenAs === 'VariablePattern') declared.add(node.name);
      else used.push(node);
    }
    if (node.type === 'MemberExpression' && !node.computed && node.property.type === 'Identifier')
      members.set(node.object, `.${node.property.name}`);
    if (node.type === 'UnaryExpression' && node.operator === 'typeof') probed.add(node.argument);
    if (node.type === 'ImportExpression') throw refusal(node, 'import() is not available.', NO_HOST);
    if (node.type === 'CallExpression' && isChained(node.callee))
      throw refusal(node, 'No call gives a promise, so .then, .catch and .finally are not available.', 'Use try.');
    if (node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'each')
      loops.push(node.callee);
    // As a call that gives its argument back, it groups and ends statements just as `await` did.
    if (node.type === 'AwaitExpression')
      edited.update(node.start, node.start + 'await'.length, '$await(').appendLeft(node.end, ')');
    if (node.type === 'ForOfStatement' && node.await) blank(node.start, 'await');
    const isMethod = (node.type === 'Property' && node.method) || node.type === 'MethodDefinition';
    const isAsync = isMethod
      ? 'async' in node.value && node.value.async
      : 'async' in node && node.async && source.startsWith('async', node.start);
    if (isAsync) blank(node.start, 'async');
  });

  for (const node of used.filter((one) => !declared.has(one.name) && !probed.has(one))) {
    if (!globals.has(node.name))
      throw refusal(
        node,
        `${node.name} is not defined.`,
        `${NO_HOST} Variables do not last from one script to the next.`,
      );
    const work = [node.name, node.name + (members.get(node) ?? '')].find(doesWork);
    if (readOnly && work) throw refusal(node, `${work}() is not allowed here.`, 'A check can only look.');
  }
  // A loop's work is its body together with what the body's variables hold.
  if (!declared.has('each')) for (const { start, end } of loops) edited.update(start, end, EACH_IN_SCOPE);
  if (!isBody) return edited.toString();
  for (const [index, { start }] of program.body.entries()) if (index > 0) edited.appendLeft(start, `;$at=${index};`);
  const last = program.body.at(-1);
  if (last?.type === 'ExpressionStatement') edited.appendLeft(last.start, ';return ');
  return edited.toString();
}

function isChained(callee: AnyNode): boolean {
  const name = callee.type === 'MemberExpression' && !callee.computed ? callee.property : undefined;
  return name?.type === 'Identifier' && ['then', 'catch', 'finally'].includes(name.name);
}

export function parsed(source: string, onComment?: Comment[]): Program {
  try {
    return LenientParser.parse(source, {
      ecmaVersion: 2023,
      allowReturnOutsideFunction: true,
      locations: true,
      onComment,
    });
  } catch (error) {
    const isModule = /'import' and 'export'/.test(messageOf(error));
    const message = isModule
      ? 'import and export are not available.'
      : `Syntax error: ${messageOf(error).replace(/\((\d+):\d+\)$/, 'in line $1')}.`;
    throw scriptFailure('preflight', message, isModule ? NO_HOST : 'Write plain JavaScript. Nothing was run.');
  }
}

function refusal(node: AnyNode, message: string, remedy: string): Failure {
  return scriptFailure('preflight', `Line ${node.loc?.start.line}: ${message}`, remedy);
}
