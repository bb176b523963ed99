import type { CheckResult, Subtask } from '../../src-shared/plan';
import type { Scripts } from '../script';
import type { Observation, Observer } from '../screen/observer';
import type { Sight } from '../screen/sight';
import type { Ablation, RunOrder } from '../ports/assistant';
import type { Frames } from './frames';
import type { Gate } from './gate';
import type { History } from './history';
import type { Witness } from './ledger/witness';
import type { Limits } from './limits';
import type { Replay } from '../routines/replay';
import type { Emit, Supervision } from './supervision';
import type { TaskList } from './task-list';

/** An earlier run of the same conversation. */
export interface Exchange {
  instruction: string;
  outcome: string;
  summary: string;
  /** The code that did it, so that "the same for March" need not start from nothing. */
  code: string[];
}

/** What the states of one run share. */
export interface RunContext {
  readonly order: RunOrder;
  readonly earlier: readonly Exchange[];
  readonly maxAttempts: number;
  readonly secretNames: readonly string[];
  readonly notes: Map<string, string>;
  readonly emit: Emit;
  readonly sight: Sight;
  readonly observer: Observer;
  readonly frames: Frames;
  readonly scripts: Scripts;
  readonly supervision: Supervision;
  readonly limits: Limits;
  readonly gate: Gate;
  readonly tasks: TaskList;
  readonly history: History;
  readonly witness: Witness;
  readonly situation: Situation;
  readonly replay?: Replay;
}

/** What one state leaves for the next. */
export interface Situation {
  /** The names of the applications that can be launched. */
  installed?: string[];
  /** How the attached tables and texts begin. */
  previews?: string[];
  /** The screen before any input, and the title of the window that the user was in. */
  first?: Pick<Observation, 'listing' | 'plain'> & { frameId: string };
  subject?: string;
  latest?: Observation;
  /** What the planner has not been told yet. */
  news: string[];
  /** The failure that the next change to the plan answers, which makes that change a re-plan. */
  failure?: CheckResult;
  /** The user has changed course, so all that is unfinished may be planned anew. */
  mayPlanAnew: boolean;
  /** The planner holds the work finished, so the remaining subtasks are checked without running them. */
  heldFinished: boolean;
  /** The run was resumed where work may have been finished unseen, so Verify comes before the planner. */
  checksFirst?: boolean;
  /** The code that had sent input when the run that this one resumes ended. */
  halfRun?: string;
  /** Replies in a row that could not be run. */
  badReplies: number;
  /** The screen that the current attempt started on, where that is known. */
  attemptScreen?: string;
  repairs: number;
  /** The planner has been told that nobody can answer its questions. */
  askedInVain?: boolean;
  /** The planner gave up, and says that what it finished only prepared the work. */
  onlyPrepared?: boolean;
  /** The run was resumed, and has done no work since. */
  isJustResumed?: boolean;
  success?: { outcome: 'verified' | 'answered' | 'ran'; summary: string };
}

export function lacks({ order }: RunContext, part: Ablation): boolean {
  return order.without?.includes(part) ?? false;
}

/** The code in hand is the user's own: a script, or a routine that is not being repaired. */
export function isScripted({ order, replay }: Pick<RunContext, 'order' | 'replay'>): boolean {
  return replay ? !replay.isRepairing : order.script !== undefined;
}

/** A script of a subtask as it is run. A routine's own keeps the line numbers of its file. */
export function runnable({ replay }: RunContext, subtask: Subtask, field: 'code' | 'check' | 'before'): string {
  return replay?.pieceOf(subtask, field)?.placed ?? subtask[field] ?? '';
}

/** Observes the screen once it has come to rest, and publishes the frame. */
export async function observe(context: RunContext): Promise<Observation> {
  const { sight, observer, frames, scripts, supervision, situation, history, order } = context;
  if (history.inputCount > 0) await sight.activity.settle(200, 1500, supervision.signal);
  const observation = await observer.observe(supervision.signal);
  context.witness.noteWindows(observation.stack);
  const frameId = frames.publish(observation);
  // A script that the user wrote has seen no list, so no number means anything to it.
  const elements = isScripted(context) ? [] : observation.elements;
  scripts.startFrom({ elements, stack: observation.stack }, history.inputCount === 0 ? order.windowId : undefined);
  if (!situation.first && history.inputCount === 0) {
    situation.first = { listing: observation.listing, plain: observation.plain, frameId };
    situation.subject ??= sight
      .allowed(observation.stack)
      .find(({ id, state }) => (order.windowId ? id === order.windowId : state === 'focused'))?.title;
  }
  situation.latest = observation;
  return observation;
}
