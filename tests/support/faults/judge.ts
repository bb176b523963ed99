import { type EventOf, isSuccess, type RunEvent, type RunSummary, type State } from '../../../src-shared/events';
import { exitOfEnding } from '../../../src-main/hosts/cli/exit';
import { WORDING } from '../../../src-shared/wording';
import { titleOf } from '../../../src-shared/wording/endings';
import { jobFor, type Received } from './stockroom';

export interface Held {
  keys: number;
  buttons: number;
}

export interface Opened {
  /** Its line in the history, if it has one. */
  listed?: Pick<RunSummary, 'outcome' | 'goingOn' | 'resumable'>;
  report: string;
  /** With those of the run that it resumes. */
  events: RunEvent[];
}

/** What was found once a run was over. */
export interface Aftermath {
  /** As it printed them. For the overlay, as it recorded them. */
  events: RunEvent[];
  /** The overlay has none. */
  exit?: number | 'SIGKILL';
  received: Received[];
  /** By the X server's word. */
  held: Held;
  /** Their command lines. */
  processes: string[];
  /** Or why it does not open. */
  record: Opened | string;
  /** What the overlay said once it was back. */
  overlay?: string;
}

export interface Strike {
  state: State;
  /** What was down at that moment. */
  held?: Held;
}

export const endingsOf = (events: RunEvent[]) =>
  events.filter((event): event is EventOf<'run.ended'> => event.type === 'run.ended');

/** Every promise that the run broke, in words. */
export function breaches(word: string, found: Aftermath): string[] {
  const { held, processes } = found;
  return [
    ...ofOutcome(word, found),
    ...ofInput(word, found.received),
    held.keys + held.buttons > 0 && `Still down: ${JSON.stringify(held)}.`,
    ...processes.map((command) => `Still running: ${command}`),
    ...ofRecord(word, found),
  ].filter((breach) => typeof breach === 'string');
}

function ofOutcome(word: string, { events, exit, received, overlay }: Aftermath) {
  const endings = endingsOf(events);
  const [ending] = endings;
  if (exit === 'SIGKILL' && !ending) return [];
  if (!ending || endings.length > 1) return [`It has ${endings.length} terminal events.`];
  const { outcome, problem, done, remaining } = ending;
  const isResumed = events.some((event) => event.type === 'run.started' && event.resumes);
  const claims = jobFor(word).flatMap(({ goal, kind, text }) => {
    const isStored = received.some((one) => one.kind === kind && one.text === text);
    return [
      !isStored && isSuccess(outcome) && `It ended as ${outcome} without "${goal}".`,
      !isStored && done.includes(goal) && `"${goal}" is called done, and is not.`,
      isStored && remaining.includes(goal) && `"${goal}" is called untouched, and is done.`,
    ];
  });
  return [
    ...claims,
    events.at(-1) !== ending && 'Events follow the terminal one.',
    isResumed && !isSuccess(outcome) && `It was resumed with nothing in its way, and ended as ${outcome}.`,
    problem?.code === 'bug' && problem.message,
    typeof exit === 'number' && exit !== exitOfEnding(ending) && `It ended as ${outcome} with status ${exit}.`,
    overlay?.includes(WORDING.en.outcomes[outcome]) === false &&
      `It ended as ${outcome}; the overlay says "${overlay}".`,
  ];
}

function ofInput(word: string, received: Received[]) {
  const stored = jobFor(word).flatMap(({ kind, text }) => {
    const all = received.filter((one) => one.kind === kind);
    return [
      all.length > 1 && `The application got ${all.length} of "${kind}".`,
      ...all.map((one) => one.text !== text && `The application got a stray ${kind}: "${one.text}".`),
    ];
  });
  // Text that a crash took with it has to be typed again.
  const typed = [...new Set(received.map(({ pid }) => pid))].map((pid) =>
    received.flatMap((one) => (one.pid === pid && one.kind === 'text' ? one.text : [])).join(''),
  );
  return [...stored, ...typed.map((text) => !word.startsWith(text) && `The application got the text "${text}".`)];
}

function ofRecord(word: string, { events, received, record }: Aftermath) {
  if (typeof record === 'string') return [`Its record does not open: ${record}`];
  const { listed, report } = record;
  const [ending] = endingsOf(events);
  const outcome = ending?.outcome;
  const heading = ending ? titleOf(ending) : 'Not finished';
  const verbs = new Set<string>(
    record.events.flatMap((one) => (one.type === 'step.started' ? one.step.action.verb : [])),
  );
  const unrecorded = [{ kind: 'text', verb: 'type' }, ...jobFor(word)].filter(
    ({ kind, verb }) => !verbs.has(verb) && received.some((one) => one.kind === kind),
  );
  return [
    !listed && 'The history does not list it.',
    listed && listed.outcome !== outcome && `It ended as ${outcome}, and is listed as ${listed.outcome}.`,
    listed?.goingOn && 'It is listed as going on.',
    !report.includes(`${heading}</h2>`) && `Its report does not say "${heading}".`,
    ...unrecorded.map(({ verb }) => `The application got a ${verb} that is not in the record.`),
  ];
}
