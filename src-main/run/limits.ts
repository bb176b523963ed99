import { describeRefusal } from '../../src-shared/wording/endings';
import { GiveUp } from './interruptions';
import type { Supervision } from './supervision';

/** Counts calls whose price is unknown, and calls since the last input. The cost limit bounds the rest. */
const MAX_CALLS = 60;

export const NO_COST_LIMIT = `The model's price is unknown, so the spending limit does not apply. The limit is ${MAX_CALLS} model calls instead.`;

type Limit = 'cost' | 'steps' | 'calls';

/** For a run that had nobody to ask, which only a command can start. */
const ADVICE: Record<Limit, string> = {
  cost: ' Raise it with --max-cost or in the settings.',
  steps: ' Raise it with --max-steps or in the settings.',
  calls: '',
};

/** Counts what a run spends, and at a limit offers to go on for as much again. */
export class Limits {
  private readonly used: Record<Limit, number> = { cost: 0, steps: 0, calls: 0 };
  private readonly portions: Record<Limit, number>;
  private readonly caps: Record<Limit, number>;
  private lastCost = 0;
  private unpricedCalls = 0;

  constructor(
    { maxCost, maxSteps }: { maxCost: number; maxSteps: number },
    private readonly supervision: Supervision,
  ) {
    this.portions = { cost: maxCost, steps: maxSteps, calls: MAX_CALLS };
    this.caps = { ...this.portions };
  }

  async beforeStep(): Promise<void> {
    await this.allow('steps', 1);
  }

  /** The limit on steps holds for each row of a job. */
  newRow(): void {
    this.used.steps = 0;
  }

  afterStep(): void {
    this.used.steps++;
    this.used.calls = this.unpricedCalls;
  }

  /** The next call is taken to cost what the last one did. */
  async beforeCall(): Promise<void> {
    await this.allow('calls', 1);
    await this.allow('cost', this.lastCost);
  }

  afterCall(cost: number | null): void {
    this.lastCost = cost ?? 0;
    this.used.calls++;
    if (cost === null) this.unpricedCalls++;
    this.used.cost += this.lastCost;
  }

  private async allow(limit: Limit, next: number): Promise<void> {
    const cap = this.caps[limit];
    if (this.used[limit] + next <= cap + 1e-9) return;
    const request = { kind: 'limit', limit, used: this.used[limit], cap } as const;
    const answer = await this.supervision.ask(request);
    if (answer?.kind !== 'approve') {
      const summary = describeRefusal(request) + (answer ? '' : ADVICE[limit]);
      throw new GiveUp(limit === 'steps' ? 'steps-spent' : 'budget-spent', summary);
    }
    this.caps[limit] += this.portions[limit];
  }
}
