import { Failure } from '../../../src-shared/failure';
import type { CheckResult } from '../../../src-shared/plan';
import { gapsOf } from '../../ports/coverage';
import type { Locator } from '../locator';
import { type Finding, isInRow, type Sighting } from './sighting';
import { Watch } from './watch';

export const CHECK_TIMEOUT_MS = 5000;

export interface Judgement extends Pick<Sighting, 'doubt'> {
  result: Omit<CheckResult, 'expected'>;
}

/** A check of a subtask, a routine, a script or an item. `look` evaluates it once. */
export class Check {
  constructor(
    readonly look: () => Promise<Sighting>,
    private readonly locator: Locator,
    private readonly signal: AbortSignal,
  ) {}

  /** Before the work, or with `isLate` before the rest of it. */
  async watch(isLate = false): Promise<{ watch: Watch; first: Sighting }> {
    const first = await this.baseline();
    const watch = new Watch(first.holds === false ? 'clear' : first.holds && !isLate ? 'held' : 'unseen');
    watch.begin(first);
    return { watch, first };
  }

  /** A look that also knows the matches which are scrolled away, so that none of them is later taken for new. */
  async baseline(): Promise<Sighting> {
    const sighting = await this.wholeLook();
    if (!sighting.holds) return sighting;
    const findings: Finding[] = [];
    for (const finding of sighting.findings) findings.push(await this.widened(finding));
    return { ...sighting, findings };
  }

  /** While a look does not cover all that it has to, it is tried for a few seconds. */
  wholeLook(): Promise<Sighting> {
    return this.tried(CHECK_TIMEOUT_MS, ({ holds, lacksRows }) => holds !== undefined || lacksRows);
  }

  /** After the work, or without a watch by how things stand. With `patient`, it is tried for a few seconds. */
  async judge(since: Watch | undefined, patient: boolean): Promise<Judgement> {
    const watch = since ?? new Watch('clear');
    const last = await this.tried(patient ? CHECK_TIMEOUT_MS : 0, (sighting) => {
      watch.see(sighting);
      const isHopeless = sighting.doubt === 'broke' || sighting.doubt === 'blind';
      return isHopeless || watch.resultOf(sighting).status === 'passed';
    });
    return { result: watch.resultOf(last), doubt: last.doubt };
  }

  private async tried(timeout: number, isSettled: (sighting: Sighting) => boolean): Promise<Sighting> {
    const deadline = performance.now() + timeout;
    const last = await this.locator.until(timeout, this.signal, async (_isThorough, isLast) => {
      const sighting = await this.look();
      // A look that was incomplete has had all the time that it could use.
      const isOver = isLast || (sighting.holds === undefined && performance.now() >= deadline);
      return isSettled(sighting) || isOver ? sighting : undefined;
    });
    if (!last) throw new Error('The last try always gives its sighting.');
    return last;
  }

  private async widened(finding: Finding): Promise<Finding> {
    if (!finding.query) return finding;
    try {
      const all = await this.locator.search.once({ ...finding.query, nth: undefined }, 'all', this.signal);
      const isOutsideRows = !finding.controls.some(isInRow);
      const isKnown = gapsOf(all.coverage).every(
        ({ why }) => isOutsideRows && (why === 'virtualised' || why === 'sheet'),
      );
      return { controls: isKnown ? [...finding.controls, ...all.controls] : [] };
    } catch (error) {
      if (!(error instanceof Failure) || error.problem.kind !== 'script') throw error;
      return { controls: [] };
    }
  }
}
