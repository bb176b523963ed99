import type { AnyNode } from 'acorn';
import MagicString from 'magic-string';
import { Failure } from '../../../src-shared/failure';
import type { Subtask } from '../../../src-shared/plan';
import type { Repair } from '../../../src-shared/routines';
import { quote } from '../../screen/control';
import type { Attempts } from './attempts';
import { findCopies } from './copies';
import { type ParsedRoutine, parseRoutine, type Part } from '../format';
import { helpersFor } from './helpers';
import { codeOf, merge, type RanStatement } from './merge';
import { Provenance } from './provenance';
import { lastRowOf, withLastRow } from './sheet-end';
import { calleeOf, indentAt, indented, lostParam, shapeOf, soleCall, type Statement, statementsOf } from './syntax';
import { hasFixedTarget, withQueries } from './targets';
import { cut, expressionOf, paramStandIn, usualStandIns, withStandIns } from './values';
import { bodyText, optionsText, valueText } from './writing';

/** How a failing subtask of a routine came to pass after all. */
interface Recovery {
  part: Part;
  params: Record<string, string>;
  home: string;
  /** Its first open attempt is that of the routine's own code. */
  run: Attempts;
  /** The texts of which the check that it passed by matched a part. */
  wholeTexts?: string[];
  /** What the planner checked it by, when its own check no longer holds. */
  checkedBy?: Pick<Subtask, 'check' | 'before'>;
  risk?: string;
}

export function repaired(source: string, repair: Repair): string {
  const updated = source.replaceAll(repair.old, () => repair.new);
  return [updated, ...helpersFor(updated).map((helper) => `${helper}\n`)].join('\n');
}

/** The subtask as it has to be from now on, or why the repair cannot be kept. All else in the file stays as it is. */
export function repairOf(routine: ParsedRoutine, recovery: Recovery): Repair | string {
  try {
    return updateOf(routine, recovery);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return error.problem.message;
  }
}

function updateOf({ source }: ParsedRoutine, recovery: Recovery): Repair | string {
  const { part, params, home, run, checkedBy, wholeTexts = [], risk = part.risk } = recovery;
  const { open: attempts, meanings } = run;
  const values = Object.values(params);
  // A value that two parameters share cannot be given back to either.
  const standIns = Object.entries(params)
    .filter(([, value]) => values.indexOf(value) === values.lastIndexOf(value))
    .map(([key, value]) => paramStandIn({ key, value }));
  const own = statementsOf(part.code.placed);
  const isOwn = (text: string): boolean => own.some((one) => shapeOf(one.text) === shapeOf(text));
  const general = (code: string, isCheck = false): string =>
    withStandIns(code, [...standIns, ...usualStandIns(code, home)], isCheck);
  const { ran, doubts } = merge(
    attempts.map((attempt, index) => (index > 0 ? attempt : { ...attempt, code: part.code.placed, isOwn: true })),
    meanings,
    (one) => (one.isOwn ? one.text : asOwn(general(one.text), one.text, isOwn)),
  );
  if (doubts[0] !== undefined) return doubts[0];
  const code = codeOf(withOwnWords(ran, own, attempts[0]?.brokeAt ?? own.length));
  const lost = lostParam(part.code.placed, code);
  if (lost !== undefined) return `It no longer uses the parameter ${lost}, so it would do for these values only.`;
  if (hasFixedTarget(code) && !hasFixedTarget(part.code.placed)) return 'It uses a point that means nothing later.';

  const durable = (script: string | undefined): string | undefined =>
    script && general(withQueries(script, meanings), true);
  const checks = [checkedBy?.check, checkedBy?.before].flatMap((script) => durable(script) ?? []);
  const scripts = [{ code }, ...checks.map((one) => ({ code: one, isCheck: true }))];
  const provenance = new Provenance(run.seen, source);
  const { texts, amounts, lists } = findCopies(scripts, provenance, run.actions, []);
  const lastRow = lastRowOf(run, provenance);
  const planned = codeOf(ran.filter(({ text }) => !isOwn(text)));
  if (lastRow && withLastRow(planned, lastRow, 'last') !== planned) texts.push(`row ${lastRow + 1}`);
  const [copied] = [...texts, ...amounts.map(String), ...lists.map((list) => JSON.stringify(list))];
  if (copied !== undefined)
    return `The repair spells out ${quote(copied)}, which was read or worked out in this run, so it would do for this run only.`;

  const { node } = part;
  const edited = new MagicString(source);
  const placed = (at: AnyNode, text: string): string => indented(text, indentAt(source, at.start));
  const put = (at: AnyNode, text: string): void => void edited.update(at.start, at.end, placed(at, text).trimStart());
  if (shapeOf(code) !== shapeOf(part.code.placed)) put(part.code.node, bodyText(code));
  const functionOf = (script: string | undefined): string | undefined => script && valueText(durable(script) ?? '');
  const textOf = (at: AnyNode | undefined): string | undefined => at && source.slice(at.start, at.end);
  if (part.check && checkedBy && checkedBy.check === undefined)
    return 'Its check no longer holds, and it has no other.';
  const check = functionOf(checkedBy?.check);
  const accepted = checkedBy ? [] : part.accepts;
  const fresh = wholeTexts.filter((whole) => !accepted.some(({ text }) => text(params) === whole));
  const accepts = [
    ...accepted.flatMap((one) => textOf(one.node) ?? []),
    ...fresh.map((whole) => expressionOf(cut(whole, standIns))),
  ];
  const options = optionsText(checkedBy ? functionOf(checkedBy.before) : textOf(part.before?.node), risk, accepts);
  const hasNewOptions =
    fresh.length > 0 ||
    accepted.length < part.accepts.length ||
    risk !== part.risk ||
    (checkedBy !== undefined && (checkedBy.before ?? part.before) !== undefined);
  const [, , oldCheck, oldOptions] = node.arguments;
  const last = node.arguments.at(-1) ?? node;
  const append = (text: string): void => void edited.appendLeft(last.end, `,\n${placed(last, text)}`);
  if (check !== undefined && oldCheck) put(oldCheck, check);
  else if (!oldCheck && (check !== undefined || hasNewOptions)) append(check ?? 'undefined');
  if (hasNewOptions && oldOptions) put(oldOptions, options ?? '{}');
  else if (hasNewOptions && options) append(options);
  if (!edited.hasChanged()) return 'The same code worked when it was tried again.';

  const repair = {
    goal: part.goal(),
    old: source.slice(node.start, node.end),
    new: edited.slice(node.start, node.end),
  };
  parseRoutine(repaired(source, repair), 'the repaired routine');
  return repair;
}

/** A statement that the planner has copied from the routine is left as its owner wrote it. */
function asOwn(general: string, written: string, isOwn: (text: string) => boolean): string {
  const plain = [written, general].flatMap((text) => [text, text.replace(', replace: true', '')]);
  return plain.find(isOwn) ?? general;
}

/** Gives the owner's layout, comments and logs back to code that the planner has written anew. */
function withOwnWords(ran: readonly RanStatement[], own: readonly Statement[], brokeAt: number): RanStatement[] {
  const left = [...own];
  const pairs = ran.map((one) => {
    const at = left.findIndex(({ text }) => shapeOf(text) === shapeOf(one.text));
    return { one, twin: at < 0 ? undefined : left.splice(at, 1)[0] };
  });
  const result = pairs.map(({ one, twin }) => ({ ...one, ...twin }));
  const isLog = ({ text }: Statement): boolean => calleeOf(soleCall(text)) === 'log';
  const logs = left.filter((one) => isLog(one) && own.indexOf(one) > brokeAt);
  // What was said about a statement that had to go is said about the one in its place.
  const gone = left.filter((one) => !logs.includes(one));
  const fresh = pairs.findIndex(({ twin }) => !twin);
  const heir = result[fresh] ?? result.at(-1);
  if (heir) {
    const said = gone.flatMap(({ above }) => above);
    heir.above = [...said, ...heir.above.filter((comment) => !said.includes(comment))];
    heir.behind = [...new Set([...gone, heir].flatMap(({ behind }) => behind ?? []))].join('') || undefined;
  }
  const attempt = result.at(-1)?.attempt ?? 0;
  return [...result, ...logs.map((log) => ({ ...log, attempt, isSuspect: false }))];
}
