import type { RunEvent } from '../../src-shared/events';
import { messageOf } from '../../src-shared/failure';
import type { CheckResult, Subtask } from '../../src-shared/plan';
import type { Repair } from '../../src-shared/routines';
import { quote } from '../screen/control';
import { fenced } from '../planner/briefing';
import type { RunContext } from '../run/context';
import { GiveUp } from '../run/interruptions';
import type { Intervention } from '../run/supervision';
import { Attempts } from './drafting/attempts';
import { type ParsedRoutine, parseRoutine, type Part, type Piece } from './format';
import type { Job } from './jobs/job';
import { repaired, repairOf } from './drafting/repair';
import { RoundTrail } from './round-trail';
import { mayEnterData } from './work';

/** What no planner can mend, as the cause is not in the application. So is an error of the script's own. */
const BEYOND_REPAIR = new Set(['blocked', 'interrupted', 'limit', 'not-allowed', 'unknown-secret', 'bad-arguments']);

export interface ReplayOrder {
  routine: ParsedRoutine;
  /** For a job, only those that are the same for every row. */
  params: Record<string, string>;
  job?: Job;
  /** Why a failing subtask cannot go to the planner, in words for the user. */
  noRepair?: string;
  /** Missing for a bundled routine. */
  keeper?: { file: string; replayed(): Promise<void>; offer(repair: Repair): Promise<void> };
}

/** How a script broke. `missedInput`: an input could not be made, and nothing of it was sent. */
export interface Breakage {
  code?: string;
  missedInput: boolean;
}

interface Mending {
  subtask: Subtask;
  part: Part;
  baseline: unknown;
  /** Its own check held before the work, so its holding now says nothing. */
  heldBefore: boolean;
  risk?: string;
  /** The user changed the plan, so what follows is no repair of this subtask. */
  isOverruled?: boolean;
  /** The user did a part by hand, which no code would repeat. */
  wasHelped?: boolean;
}

/** A routine's part in a run: its subtasks, and the planner's turn when one of them fails. */
export class Replay {
  trail = new RoundTrail();
  private routine: ParsedRoutine;
  private params: Record<string, string>;
  private own = new Map<number, Part>();
  private attempts = new Attempts();
  private mending?: Mending;
  private wasMended = false;
  private isProven = false;

  constructor(readonly order: ReplayOrder) {
    this.routine = order.routine;
    this.params = order.params;
  }

  get isRepairing(): boolean {
    return this.mending !== undefined;
  }

  /** All that the user has written or given, in which they may have named a file. */
  get words(): string[] {
    return [this.routine.source, ...Object.values(this.params)];
  }

  hear(event: RunEvent): void {
    if (event.type !== 'plan') this.attempts.hear(event);
    this.trail.hear(event);
  }

  /** Makes the routine's subtasks the plan, in place of all that there was. */
  begin({ tasks, scripts, situation }: RunContext, params = this.params): void {
    const { parts, shared, known } = this.routine;
    this.params = params;
    this.attempts = new Attempts();
    this.wasMended = false;
    this.trail = new RoundTrail();
    for (const given of Object.values(this.order.params)) scripts.origins.noteWritten(given);
    scripts.scope = { params, shared, known };
    situation.news.length = 0;
    tasks.clear();
    const revision = tasks.replacing(
      parts.map(({ goal, code, check, before, risk, accepts }) => ({
        goal: goal(params),
        doneWhen: goal(params),
        code: code.shown,
        check: check?.shown,
        before: before?.shown,
        accepts: accepts.length > 0 ? accepts.map(({ text }) => text(params)) : undefined,
        risk,
      })),
    );
    this.own = new Map(parts.map((part, index) => [revision.unfinished[index]?.id ?? 0, part]));
    tasks.apply(revision);
  }

  /** The function of the file that this script of a subtask is, unless the planner has written another. */
  pieceOf(subtask: Subtask, field: 'code' | 'check' | 'before'): Piece | undefined {
    const piece = this.own.get(subtask.id)?.[field];
    return piece?.shown === subtask[field] ? piece : undefined;
  }

  /**
   * Whether the subtask sent no input to speak of, or only found the way to where the data goes. Its check then asks
   * for a state and not for an effect, so it is no fault if that state was there before.
   */
  storesNothing({ id }: Subtask): boolean {
    const [firstEntry] = [...this.own].find(([, part]) => mayEnterData(this.routine, part)) ?? [];
    return !this.trail.hadInput(id) || (firstEntry !== undefined && id < firstEntry);
  }

  /** The ids of the routine's subtasks after the one in repair, which the planner must leave alone. */
  get untouchable(): number[] {
    return [...this.own.keys()].filter((id) => id > (this.mending?.subtask.id ?? 0));
  }

  /** Gives a failing subtask to the planner, or leaves it there, or ends the run with its name and the cause. */
  fail(context: RunContext, subtask: Subtask, result: CheckResult, breakage?: Breakage): void {
    const { tasks, situation, history } = context;
    const part = this.own.get(subtask.id);
    const { job, noRepair } = this.order;
    // A row that broke after its last input may well have been stored, and a planner would enter it again.
    const mayBeStored = job?.hasInput === true && !breakage?.missedInput;
    if (this.mending && !mayBeStored) return;
    const isHopeless = breakage !== undefined && (breakage.code === undefined || BEYOND_REPAIR.has(breakage.code));
    if (!part || mayBeStored || isHopeless || noRepair !== undefined) {
      const line = this.pieceOf(subtask, 'check')?.firstLine;
      const cause = breakage
        ? result.observed
        : `Its check${line ? ` in line ${line}` : ''} did not hold: ${result.observed}`;
      const hint = mayBeStored || isHopeless || !noRepair ? '' : `\n${noRepair}`;
      throw new GiveUp('script-failed', `${this.nameOf(subtask)} failed. ${cause}${hint}`);
    }
    const { baseline, heldBefore } = tasks.progressOf(subtask.id);
    this.mending = { subtask, part, baseline: baseline?.value, heldBefore: heldBefore !== undefined };
    this.engagePlanner(context, true);
    for (const failure of history.failures) failure.futileOn = undefined;
    context.emit({ type: 'notice', text: `${this.nameOf(subtask)} failed, so it goes to the planner.` });
    const { declarations, name } = this.routine;
    situation.news.push(
      `This run replays the user's routine ${quote(name)}. Its subtask ${subtask.id} used to work, so the application has probably changed. Repair only that one, with act if you can; the others run as they are.`,
      `Every script has params = ${JSON.stringify(this.params)}. Write params.key and never its value, as your code becomes part of the routine. Begin at the statement that broke, and copy those after it unchanged unless they cannot work. Keep the check unless it cannot hold any more.`,
      'If the cause is a value that the application does not accept, or if the work may already be stored, call infeasible: neither choose another value nor enter anything twice.',
      `Errors count lines in the routine's file, where this code begins on line ${part.code.firstLine}.`,
      ...(declarations.trim() ? [`Every script also has:\n${fenced(declarations.trim())}`] : []),
    );
  }

  intervened({ kind }: Intervention): void {
    if (this.mending && kind === 'edit') this.mending.isOverruled = true;
    if (this.mending && kind === 'handed-back') this.mending.wasHelped = true;
  }

  /** Whether this subtask is the last of those that stand in for the one in repair. */
  endsRepair({ tasks }: RunContext, subtask: Subtask): boolean {
    if (!this.mending) return false;
    this.mending.risk ??= subtask.risk;
    const later = tasks.all.slice(tasks.all.findIndex(({ id }) => id === subtask.id) + 1);
    return later.every((one) => this.untouchable.includes(one.id) && this.pieceOf(one, 'code'));
  }

  /** Whether the routine's own check says that the repair did the work. A check of the planner's is its own claim. */
  async ownCheckHolds({ scripts, supervision }: RunContext, subtask: Subtask, result: CheckResult): Promise<boolean> {
    const { part, baseline, heldBefore, subtask: failed } = this.mending ?? {};
    if (!part?.check) return false;
    if (subtask.check === failed?.check && subtask.before === failed?.before) return result.status === 'passed';
    if (heldBefore) return false;
    const { accepts } = failed ?? {};
    const own = await scripts.check(part.check.placed, '', baseline, false, supervision.signal, { accepts });
    return own.status === 'passed';
  }

  /** The goal that a repair has to reach. None when the user has changed the plan. */
  get goalInRepair(): string | undefined {
    return this.mending?.isOverruled ? undefined : this.mending?.subtask.goal;
  }

  /** Offers the verified repair, and lets the routine go on. `checkedBy` has the check to keep, if that is a new one. */
  async finishRepair(context: RunContext, checkedBy: Subtask | undefined): Promise<void> {
    const { mending, params, attempts } = this;
    const { emit, sight } = context;
    this.abandonRepair(context);
    this.wasMended = true;
    const { keeper } = this.order;
    if (!mending || mending.isOverruled || mending.wasHelped) return;
    const { part, risk } = mending;
    const { home } = sight.device.platform;
    const facts = {
      part,
      params,
      home,
      run: attempts,
      checkedBy,
      wholeTexts: attempts.wholeTexts.get(context.tasks.current?.id ?? 0),
      risk,
    };
    const repair = repairOf(this.routine, facts);
    if (typeof repair === 'string') return emit({ type: 'notice', text: `The routine stays as it is. ${repair}` });
    // The rows that follow use it, so that each does not pay for it again.
    this.routine = parseRoutine(repaired(this.routine.source, repair), 'the repaired routine');
    await keeper?.offer(repair).then(
      () => emit({ type: 'repair', routine: keeper.file, repair }),
      (error: unknown) => emit({ type: 'notice', text: messageOf(error) }),
    );
  }

  abandonRepair(context: RunContext): void {
    this.mending = undefined;
    context.situation.heldFinished = false;
    context.situation.failure = undefined;
    this.engagePlanner(context, false);
  }

  /** After each subtask that passed. */
  moveOn({ situation }: RunContext): void {
    if (this.mending) return;
    this.attempts = new Attempts();
    situation.news.length = 0;
  }

  /** The whole routine has run. If it needed no help, it is a draft no longer. */
  async passed(): Promise<void> {
    if (this.isProven || this.wasMended || this.routine !== this.order.routine) return;
    this.isProven = true;
    // It stays a draft, which does no harm.
    await this.order.keeper?.replayed().catch(() => {});
  }

  nameOf({ id, goal }: Subtask): string {
    return `Subtask ${Math.min(id, this.mending?.subtask.id ?? id)} of ${this.own.size}, “${goal}”,`;
  }

  private engagePlanner({ supervision, gate }: RunContext, isEngaged: boolean): void {
    supervision.hasPlanner = isEngaged;
    gate.watchesLoops = isEngaged;
  }
}
