import { parsed } from '../../script/sandbox/preflight';
import { ROUTINE_VERSION } from '../format';
import { helpersFor } from './helpers';
import { commentText, fits, indented, nodesOf, objectText, printed, quoted, statementsOf } from './syntax';

export interface WrittenSubtask {
  /** An expression. */
  goal: string;
  code: string;
  check?: string;
  before?: string;
  risk?: string;
  /** Expressions, as the goal is. */
  accepts?: string[];
}

export interface WrittenRoutine {
  name: string;
  params: Record<string, string>;
  comments: string[];
  subtasks: WrittenSubtask[];
}

export function bodyText(code: string): string {
  return code === '' ? '() => {}' : `() => {\n${indented(code, '  ')}\n}`;
}

/** A script whose last expression is its value, as a function. */
export function valueText(script: string): string {
  const head = nodesOf(script, 'Identifier').some(({ name }) => name === 'before') ? '(before) =>' : '() =>';
  const statements = statementsOf(script).filter(({ text }) => text !== ';');
  const last = statements.at(-1);
  const node = last && parsed(last.text).body[0];
  if (!last || node?.type !== 'ExpressionStatement') return `${head} {\n${indented(printed(statements), '  ')}\n}`;
  const expression = last.text.replace(/;$/, '');
  if (statements.length === 1 && node.expression.type !== 'SequenceExpression') return `${head} ${expression}`;
  return `${head} {\n${indented(printed(statements.with(-1, { ...last, text: `return ${expression};` })), '  ')}\n}`;
}

export function optionsText(
  before: string | undefined,
  risk: string | undefined,
  accepts: readonly string[] = [],
): string | undefined {
  const fields = [
    before !== undefined && `before: ${before}`,
    accepts.length > 0 && `accepts: [${accepts.join(', ')}]`,
    risk !== undefined && `risky: ${quoted(risk)}`,
  ];
  const given = fields.filter((field) => field !== false);
  const line = `{ ${given.join(', ')} }`;
  if (given.length === 0) return undefined;
  return fits(`  ${line},`) ? line : `{\n${indented(given.join(',\n'), '  ')},\n}`;
}

function subtaskText({ goal, code, check, before, risk, accepts }: WrittenSubtask): string {
  const options = optionsText(before && valueText(before), risk, accepts);
  const args = [goal, bodyText(code), check === undefined ? options && 'undefined' : valueText(check), options];
  return `subtask(\n${indented(args.filter(Boolean).join(',\n'), '  ')},\n);`;
}

export function routineText({ name, params, comments, subtasks }: WrittenRoutine): string {
  const fields = [`version: ${ROUTINE_VERSION}`, `name: ${quoted(name)}`, `params: ${objectText(params)}`];
  const line = `routine({ ${fields.join(', ')} });`;
  const header = fits(line) ? line : `routine({\n${indented(fields.join(',\n'), '  ')},\n});`;
  const texts = subtasks.map(subtaskText);
  const helpers = helpersFor(texts.join('\n'));
  return `${[[...comments.map(commentText), header].join('\n'), ...texts, ...helpers].join('\n\n')}\n`;
}
