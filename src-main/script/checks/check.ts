import { isScriptFailure } from '../../../src-shared/failure';
import type { CheckResult } from '../../../src-shared/plan';
import { clock } from '../../base/clock';
import type { Progress } from '../../base/progress';
import { gapsOf } from '../../ports/coverage';
import type { ScriptState } from '../context';
import { BREATH_MS, POLL_MS } from '../locator';
import type { Finding, Sighting } from './sighting';
import { isInRow } from './texts';
import { Watch } from './watch';

/** How long an application that answers gets to show the result of some work. */
const CHECK_TIMEOUT_MS = 5000;
/** A look that takes this long has waited for its application. */
const STALL_MS = 1000;

export interface Judgement extends Pick<Sighting, 'doubt'> {
  result: Omit<CheckResult, 'expected'>;
}

/** A check of a subtask, a routine, a script or an item. `look` evaluates it once. */
export class Check {
  constructor(
    readonly look: () => Promise<Sighting>,
    private readonly state: ScriptState,
    private readonly progress: Progress,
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

  /** A look before some work. It waits for an application to answer, and then to catch up with earlier work. */
  async wholeLook(): Promise<Sighting> {
    const { lag } = this.state;
    const sighting = await this.tried(CHECK_TIMEOUT_MS, isAnswered);
    if (!lag.isBehind || !isAnswered(sighting)) return sighting;
    lag.isBehind = false;
    await this.progress.sleep(CHECK_TIMEOUT_MS);
    return this.tried(CHECK_TIMEOUT_MS, isAnswered);
  }

  /** After the work, or without a watch by how things stand. With `patient`, it is tried for a few seconds. */
  async judge(since: Watch | undefined, patient: boolean): Promise<Judgement> {
    const watch = since ?? new Watch('clear');
    const last = await this.tried(patient ? CHECK_TIMEOUT_MS : 0, (sighting) => {
      watch.see(sighting);
      return sighting.doubt === 'broke' || sighting.doubt === 'blind' || watch.resultOf(sighting).status === 'passed';
    });
    const result = watch.resultOf(last);
    if (result.status === 'passed') this.state.lag.isBehind = false;
    return { result, doubt: last.doubt };
  }

  /** Its time begins again after a hold, and once when the application answers again. */
  private async tried(timeout: number, isSettled: (sighting: Sighting) => boolean): Promise<Sighting> {
    const { sight, gate } = this.state;
    let { deadline } = this.progress.within(timeout);
    let { holds } = gate;
    let stall: 'none' | 'seen' | 'over' = 'none';
    for (;;) {
      const began = clock.now();
      const sighting = await this.look();
      if (isSettled(sighting) || timeout === 0) return sighting;
      if (stall === 'none' && (!isAnswered(sighting) || clock.now() - began >= STALL_MS)) stall = 'seen';
      const isBack: boolean = stall === 'seen' && isAnswered(sighting);
      if (isBack || gate.holds !== holds) ({ deadline } = this.progress.within(timeout));
      if (isBack) stall = 'over';
      ({ holds } = gate);
      // A look that was incomplete has had all the time that it could use.
      if ((sighting.holds === undefined ? clock.now() : began) >= deadline) return sighting;
      await this.progress.sleep(BREATH_MS);
      await sight.activity.changeSince(began, Math.min(POLL_MS, Math.max(0, deadline - began)), this.progress.signal);
      await gate.safePoint();
    }
  }

  private async widened(finding: Finding): Promise<Finding> {
    if (!finding.query) return finding;
    try {
      const all = await this.state.locator.search.once(
        { ...finding.query, nth: undefined },
        'all',
        this.progress.signal,
      );
      const isOutsideRows = !finding.controls.some(isInRow);
      const isKnown = gapsOf(all.coverage).every(
        ({ why }) => isOutsideRows && (why === 'virtualised' || why === 'sheet'),
      );
      return { controls: isKnown ? [...finding.controls, ...all.controls] : [] };
    } catch (error) {
      if (!isScriptFailure(error)) throw error;
      return { controls: [] };
    }
  }
}

/** More time would not let it see more. */
function isAnswered({ holds, lacksRows }: Sighting): boolean {
  return holds !== undefined || lacksRows;
}
