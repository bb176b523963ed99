import type { RunEvent } from '../../../src-shared/events';
import { Failure } from '../../../src-shared/failure';
import { quote } from '../../grounding/control';
import { placeholder } from '../../grounding/redactor';
import type { Model } from '../../ports/model';
import { type Achievement, Attempts } from './attempts';
import { parseRoutine } from './format';
import { codeOf, isPatchwork, merge, type Merged } from './merge';
import { findParameters } from './parameters';
import { calleeOf, nodesOf, quoted, soleCall, stringOf } from './syntax';
import { asTicking, hasFixedTarget, withQueries } from './targets';
import { tidied } from './tidying';
import { cut, expressionOf, holds, paramStandIn, type StandIn, usualStandIns, withStandIns } from './values';
import { routineText, type WrittenRoutine, type WrittenSubtask } from './writing';

const NAME_LENGTH = 60;

export interface DraftOrder {
  events: readonly RunEvent[];
  /** Gives the name for good, from the one that the instruction suggests. */
  nameFrom(suggested: string): string;
  /** The home folder of the run's user. */
  home: string;
  /** Asked at most once, and only to make one script of several attempts. */
  model?: () => Promise<Model | undefined>;
}

/** The text of a routine that does what a verified run did, and what its owner should look at. */
export async function draftRoutine(order: DraftOrder): Promise<{ name: string; source: string; notes: string[] }> {
  const { events, home } = order;
  const instruction = savableInstruction(events);
  const run = new Attempts();
  for (const event of events) run.hear(event);
  if (run.achieved.some(({ attempts }) => attempts.some(({ isTraced }) => !isTraced)))
    throw unsavable(
      events.some((event) => event.type === 'run.started' && event.resumes)
        ? 'This run was cut off in the middle of a script, so what that script did is not known for certain.'
        : 'This record does not say what its marks stood for.',
      'Run the instruction again, and save that run.',
    );
  const work = run.achieved
    .map((achieved) => ({ ...achieved, ...merge(achieved.attempts, run.meanings) }))
    .filter(({ moves }) => moves.length > 0);
  if (!work.some(({ moves }) => moves.some(({ effect }) => effect)))
    throw unsavable('This run sent no input, so there is nothing to replay.', 'Save a run that did some work.');

  const passwords = passwordsIn(work);
  const found = findParameters(
    work.map(({ moves }) => codeOf(moves)),
    [instruction, ...wordsSince(events)].join('\n'),
    run.actions,
  ).filter(({ value }) => !passwords.some((password) => value.includes(password.value)));
  const params = found.map(({ key, value }) => paramStandIn(key, value));
  const hidden = (text: string): string => passwords.reduce((rest, { value }) => rest.replaceAll(value, '…'), text);
  const general = (code: string, isCheck = false): string =>
    withStandIns(code, [...params, ...passwords, ...usualStandIns(code, home)], isCheck).replace(
      /(^|\s)\/[/*].*/g,
      hidden,
    );
  const durable = (script: string | undefined): string | undefined =>
    script && general(withQueries(script, run.meanings), true);
  const subtasks = work.map(({ subtask, moves }): WrittenSubtask => ({
    goal: expressionOf(cut(hidden(subtask.goal), params)),
    code: general(codeOf(moves.map((move) => ({ ...move, text: asTicking(move.text, move.effect) })))),
    check: durable(subtask.check),
    before: durable(subtask.before),
    risk: subtask.risk && hidden(subtask.risk),
  }));

  const [start] = run.actions;
  const [first] = subtasks;
  // The run began in whatever window was in front. A replay begins in a terminal, or anywhere.
  const app = start && !/^(launch|open|focus|restart)$/.test(start.verb) ? start.app : undefined;
  const opening = app ? `focus(${quoted(app)});\n` : '';
  const suggested = cut(hidden(instruction), params)
    .map((piece) => (typeof piece === 'string' ? piece : `[${piece.expression.replace('params.', '')}]`))
    .join('');
  const written: WrittenRoutine = {
    name: order.nameFrom(shortName(suggested)),
    params: Object.fromEntries(found.map(({ key, label }) => [key, label])),
    comments: app ? [`Begins in ${app}, which has to be open at ${quote(hidden(start?.window ?? ''))}.`] : [],
    subtasks,
  };

  const notes = [...written.comments, ...passwords.map(({ expression }) => `Add ${expression} in the settings.`)];
  const rough = work.flatMap(({ moves, doubts }, index) => (isPatchwork(moves) || doubts.length > 0 ? [index] : []));
  const model = rough.length > 0 ? await order.model?.() : undefined;
  const stories = rough.map((index) => ({ index, story: hidden(storyOf(work[index]?.attempts ?? [])) }));
  const better = model ? await tidied(model, written, stories) : new Map<number, string>();
  if (typeof better === 'string') notes.push(`The model did not merge the attempts: ${better}`);
  else if (better.size > 0) notes.push('One model call merged several attempts. That code has not run yet.');
  for (const [index, subtask] of subtasks.entries()) {
    const code = typeof better === 'string' ? undefined : better.get(index);
    if (code !== undefined) subtask.code = general(code);
    const merged = work[index];
    const doubts = [...(merged && code === undefined ? doubtsOf(merged) : []), ...flawsOf(subtask, params, merged)];
    notes.push(...[...new Set(doubts)].map((doubt) => `Subtask ${index + 1}: ${doubt}`));
  }
  if (first) first.code = opening + first.code;
  if (events.some((event) => event.type === 'paused' && event.by === 'take-over'))
    notes.push('What was done by hand during the run is not in the routine.');
  const source = routineText(written);
  parseRoutine(source, 'the routine made from this run');
  return { name: written.name, source, notes };
}

function unsavable(message: string, remedy: string): Failure {
  return new Failure('setup', 'unsavable', message, remedy);
}

function savableInstruction(events: readonly RunEvent[]): string {
  const started = events.find((event) => event.type === 'run.started');
  const outcome = events.findLast((event) => event.type === 'run.ended')?.outcome;
  if (started?.routine !== undefined)
    throw unsavable(`This run replayed ${quote(started.routine)}, which is a routine already.`, '');
  if (started?.model === undefined)
    throw unsavable('This run had no plan to save.', 'Put its script into a subtask of a routine file.');
  if (outcome !== 'verified')
    throw unsavable(`Only a verified run can be saved, and this one's outcome is "${outcome ?? 'unfinished'}".`, '');
  return started.instruction;
}

/** What the user wrote after the instruction. */
function wordsSince(events: readonly RunEvent[]): string[] {
  return events.flatMap((event) => {
    if (event.type === 'steered') return [event.text];
    const answer = event.type === 'request.closed' ? event.answer : undefined;
    if (answer?.kind === 'reply' || answer?.kind === 'edit-step') return answer.text ?? [];
    return answer?.kind === 'decline' ? (answer.message ?? []) : [];
  });
}

/** Text that went into a password field has no place in a file, nor on a command line. */
function passwordsIn(work: readonly Merged[]): StandIn[] {
  const typed = work
    .flatMap(({ moves }) => moves.filter(({ effect }) => effect?.risk === 'password'))
    .map(({ text }) => soleCall(text))
    .flatMap((call) => (calleeOf(call) === 'type' ? (stringOf(call?.arguments[0]) ?? []) : []))
    .filter((value) => value.length > 2 && !value.includes('{{secret:'));
  return [...new Set(typed)].map((value, index) => {
    const name = `password${index > 0 ? index + 1 : ''}`;
    return { value, expression: `secret('${name}')`, kind: 'secret', seenAs: placeholder(name) };
  });
}

function shortName(instruction: string): string {
  const line = instruction
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/[.。!]$/, '');
  if (line.length <= NAME_LENGTH) return line || 'Routine';
  return Array.from(line)
    .slice(0, NAME_LENGTH)
    .join('')
    .replace(/[\s,;:]+\S*$/, '');
}

function storyOf(attempts: Achievement['attempts']): string {
  return attempts
    .map(({ code, failure }, at) => `Attempt ${at + 1}:\n${code}\n${failure ? `It failed: ${failure}` : 'It ran.'}`)
    .join('\n\n');
}

function doubtsOf({ moves, doubts }: Merged): string[] {
  return isPatchwork(moves) ? [...doubts, 'It is put together from several attempts. Read it through.'] : doubts;
}

function flawsOf({ code, check, before }: WrittenSubtask, params: readonly StandIn[], merged?: Merged): string[] {
  const isInShell = merged?.moves.some(
    ({ effect, text }) => effect?.risk === 'terminal' && params.some(({ value }) => holds(text, value)),
  );
  const scripts = [code, check ?? '', before ?? ''];
  const patterns = scripts.flatMap((script) => nodesOf(script, 'Literal')).flatMap(({ regex }) => regex?.pattern ?? []);
  const spelled = params.find(({ value }) => patterns.some((pattern) => holds(pattern.replaceAll('\\', ''), value)));
  return [
    check === undefined && 'It has no check, so a replay cannot tell whether it worked.',
    scripts.some(hasFixedTarget) && 'It has a mark id or a point that could not be turned into a query.',
    isInShell && 'A parameter is typed into a terminal, which takes it as part of a command.',
    spelled && `A regular expression spells out this run's value of ${spelled.expression}.`,
  ].filter((flaw) => typeof flaw === 'string');
}
