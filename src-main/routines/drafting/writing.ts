import type { Entries } from '../../run/permit';
import { parsed } from '../../script/sandbox/preflight';
import { ROUTINE_VERSION } from '../format';
import { helpersFor } from './helpers';
import { indented, mentions, objectText, printed, quoted, statementsOf } from './syntax';

const WIDTH = 120;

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
  places?: Entries;
  comments: string[];
  subtasks: WrittenSubtask[];
}

export function bodyText(code: string): string {
  return code === '' ? '() => {}' : `() => {\n${indented(code, '  ')}\n}`;
}

/** A script whose last expression is its value, as a function. */
export function valueText(script: string): string {
  const head = mentions(script, ['before']) ? '(before) =>' : '() =>';
  const statements = statementsOf(script).filter(({ text }) => text !== ';');
  const last = statements.at(-1);
  const node = last && parsed(last.text).body[0];
  if (!last || node?.type !== 'ExpressionStatement') return `${head} {\n${indented(printed(statements), '  ')}\n}`;
  const expression = last.text.replace(/;$/, '');
  if (statements.length === 1 && node.expression.type !== 'SequenceExpression') return `${head} ${expression}`;
  return `${head} {\n${indented(printed(statements.with(-1, { ...last, text: `return ${expression};` })), '  ')}\n}`;
}

/** An object on one line if that fits between what stands `around` it, and else with a line for each field. */
function objectOf(fields: readonly string[], around: string): string {
  const line = `{ ${fields.join(', ')} }`;
  const fits = line.length + around.length <= WIDTH && !line.includes('\n');
  return fits ? line : `{\n${indented(fields.join(',\n'), '  ')},\n}`;
}

export function optionsText(before?: string, risk?: string, accepts: readonly string[] = []): string | undefined {
  const fields = [
    before !== undefined && `before: ${before}`,
    accepts.length > 0 && `accepts: [${accepts.join(', ')}]`,
    risk !== undefined && `risky: ${quoted(risk)}`,
  ].filter((field) => field !== false);
  return fields.length > 0 ? objectOf(fields, '  ,') : undefined;
}

function subtaskText({ goal, code, check, before, risk, accepts }: WrittenSubtask): string {
  const options = optionsText(before && valueText(before), risk, accepts);
  const args = [goal, bodyText(code), check === undefined ? options && 'undefined' : valueText(check), options];
  return `subtask(\n${indented(args.filter(Boolean).join(',\n'), '  ')},\n);`;
}

export function routineText({ name, params, places, comments, subtasks }: WrittenRoutine): string {
  const fields = [`version: ${ROUTINE_VERSION}`, `name: ${quoted(name)}`, `params: ${objectText(params)}`];
  const lists = Object.entries(places ?? {}).map(([access, list]) => `${access}: [${list.map(quoted).join(', ')}]`);
  if (places) fields.push(`places: ${objectOf(lists, '  places: ,')}`);
  const header = `routine(${objectOf(fields, 'routine();')});`;
  const texts = subtasks.map(subtaskText);
  const helpers = helpersFor(texts.join('\n'));
  return `${[[...comments.map((words) => `// ${words.replace(/\s+/g, ' ')}`), header].join('\n'), ...texts, ...helpers].join('\n\n')}\n`;
}
