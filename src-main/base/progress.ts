import { clock } from './clock';
import { abortable, withAny } from './signals';

const POLL_MS = 5;

/** What one operation carries with it: when it must end, what stops it, and where it says what it is doing. */
export class Progress {
  constructor(
    readonly signal: AbortSignal = new AbortController().signal,
    /** By `clock.now()`. */
    readonly deadline = Infinity,
    readonly log: (text: string) => void = () => {},
  ) {}

  /** For an operation that begins now. */
  static within(ms: number, signal?: AbortSignal): Progress {
    return new Progress(signal).within(ms);
  }

  get remaining(): number {
    return Math.max(0, this.deadline - clock.now());
  }

  get isOver(): boolean {
    return clock.now() > this.deadline;
  }

  /** For a part of this operation, which ends no later than the whole. */
  within(ms: number): Progress {
    return new Progress(this.signal, Math.min(this.deadline, clock.now() + ms), this.log);
  }

  sleep(ms: number): Promise<void> {
    return clock.sleep(ms, this.signal);
  }

  /** False when the time runs out first. It is asked at least once. */
  async until(holds: () => boolean | Promise<boolean>, pollMs = POLL_MS): Promise<boolean> {
    while (!(await abortable(Promise.resolve(holds()), this.signal))) {
      if (this.isOver) return false;
      await this.sleep(pollMs);
    }
    return true;
  }

  /**
   * What the work gives, or what `late` gives or throws when the time runs out first. The work itself goes on. It is for
   * work that should end in time. A wait that often runs its full length sleeps, which a test can run forward.
   */
  async race<T, L>(work: Promise<T>, late: () => L): Promise<T | L> {
    if (this.deadline === Infinity) return abortable(work, this.signal);
    let timeUp = (): void => {};
    const over = new Promise<void>((resolve) => (timeUp = resolve)).then(late);
    const timer = clock.after(this.remaining, timeUp);
    return abortable(Promise.race([work, over]), this.signal).finally(() => timer.cancel());
  }

  /** For work that can be stopped: its signal also aborts, with `reason`, when the time runs out. */
  async limit<T>(work: (signal: AbortSignal) => Promise<T>, reason: Error): Promise<T> {
    if (this.deadline === Infinity) return work(this.signal);
    const timeUp = new AbortController();
    const timer = clock.after(this.remaining, () => timeUp.abort(reason));
    return withAny([this.signal, timeUp.signal], work).finally(() => timer.cancel());
  }
}
