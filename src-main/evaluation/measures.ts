import type { RunEvent, State } from '../../src-shared/events';
import { totalUsage } from '../../src-shared/usage';
import type { Measures, Spending } from './results';

export function together(parts: readonly Partial<Spending>[]): Spending {
  const sum = (name: 'calls' | 'cost' | 'ms'): number => parts.reduce((all, part) => all + (part[name] ?? 0), 0);
  return {
    calls: sum('calls'),
    usage: totalUsage(parts.flatMap(({ usage }) => usage ?? [])),
    cost: parts.some(({ cost }) => cost === null) ? null : sum('cost'),
    ms: sum('ms'),
  };
}

export function spentOn({ byState, permit }: Pick<Measures, 'byState' | 'permit'>): Spending {
  return together([...Object.values(byState), permit ?? {}]);
}

/** `events` are those of one task: one run, or under the four-attempt protocol several in a row. */
export function measure(events: readonly RunEvent[]): Measures {
  const byState: Measures['byState'] = {};
  const planning = new Planning();
  let state: State = 'Init';
  let since = 0;
  let permit: Measures['permit'];
  let isForPermit = false;
  for (const event of events) {
    const ms = event.type === 'run.started' ? 0 : event.at - since;
    const call = event.type === 'model.finished' ? { calls: 1, usage: event.usage, cost: event.cost } : {};
    const unknown = event.type === 'run.started' && event.unpriced ? { cost: null } : {};
    if (event.type === 'model.started') isForPermit = event.purpose === 'permit';
    if (isForPermit) permit = together([permit ?? {}, call]);
    byState[state] = together([byState[state] ?? {}, { ...(!isForPermit && call), ...unknown, ms }]);
    since = event.at;
    if (event.type === 'state') state = event.state;
    planning.follow(event, state);
  }
  return { ...planning.counts, byState, ...(permit && { permit }) };
}

interface Attempt {
  /** Without white space. */
  code: string;
  inputs: string[];
  /** It passed an item of `each`, so that running it again goes on with other items. */
  progressed: boolean;
  /** It is a re-plan that has not been counted as a repeat. */
  isNewIdea: boolean;
}

/** Follows attempts, their failures, and what the planner does about them. */
class Planning {
  readonly counts = { steps: 0, replans: 0, repeats: 0, blockedRepeats: 0, stepsAfterReplans: 0 };
  private readonly failed: Attempt[] = [];
  private attempt?: Attempt;
  private goals: string[] = [];
  /** Since the last script: an attempt has failed, or the planner has changed the goals. */
  private isReplanning = false;
  private runs = 0;

  follow(event: RunEvent, state: State): void {
    const { counts, attempt } = this;
    switch (event.type) {
      case 'run.started':
        this.goals = [];
        if (this.runs++ > 0) this.fail();
        return;
      case 'plan': {
        const goals = event.subtasks.map(({ goal }) => goal);
        if (state === 'Plan' && this.goals.length > 0 && String(goals) !== String(this.goals)) this.isReplanning = true;
        this.goals = goals;
        return;
      }
      case 'script.started':
        return this.begin(event.code.replace(/\s+/g, ''));
      case 'step.started': {
        const { verb, text, target, point, window } = event.step.action;
        attempt?.inputs.push(JSON.stringify([verb, text, window, target?.name ? [target.role, target.name] : point]));
        counts.steps++;
        if (counts.replans > 0) counts.stepsAfterReplans++;
        return;
      }
      case 'item':
        if (attempt && ['passed', 'entered'].includes(event.status)) attempt.progressed = true;
        return;
      case 'verified':
        if (event.result.status !== 'failed') return;
        // Nothing runs in Plan, so what fails there is a proposal that was refused as a repeat.
        if (state === 'Plan') for (const name of ['replans', 'repeats', 'blockedRepeats'] as const) counts[name]++;
        return this.fail();
      default:
    }
  }

  private begin(code: string): void {
    const isReplan = this.isReplanning;
    const isRepeat = isReplan && code !== '' && this.failed.some((earlier) => earlier.code === code);
    if (isReplan) this.counts.replans++;
    if (isRepeat) this.counts.repeats++;
    this.attempt = { code, inputs: [], progressed: false, isNewIdea: isReplan && !isRepeat };
    this.isReplanning = false;
  }

  private fail(): void {
    const { attempt } = this;
    this.isReplanning = true;
    this.attempt = undefined;
    if (!attempt || attempt.progressed) return;
    const inputs = String(attempt.inputs);
    // Other words for the very same inputs, with the same end.
    if (attempt.isNewIdea && inputs && this.failed.some((earlier) => String(earlier.inputs) === inputs))
      this.counts.repeats++;
    this.failed.push(attempt);
  }
}
