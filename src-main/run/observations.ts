import { fingerprint } from '../screen/fingerprint';
import type { Observation } from '../screen/observer';
import type { RunContext } from './context';

/** The observations of a run that later states come back to. */
export class Observations {
  /** The screen before any input, and the title of the window that the user was in. */
  first?: Pick<Observation, 'listing' | 'plain'> & { frameId: string };
  subject?: string;
  latest?: Observation;
  private hasMarks = false;

  constructor(private readonly run: RunContext) {}

  /** Observes the screen once it has come to rest, and publishes the frame. */
  async take(): Promise<Observation> {
    const { sight, observer, frames, scripts, supervision, journal, witness, order } = this.run;
    const isUntouched = journal.inputCount === 0;
    if (!isUntouched) await sight.activity.settle(200, 1500, supervision.signal);
    const observation = await observer.observe(supervision.signal);
    const { elements, stack, listing, plain } = observation;
    witness.noteWindows(stack);
    const frameId = frames.publish(observation);
    // Only the planner sees the list, so no number means anything to another's script.
    this.hasMarks = supervision.hasPlanner;
    scripts.startFrom({ elements: this.hasMarks ? elements : [], stack }, isUntouched ? order.windowId : undefined);
    if (!this.first && isUntouched) {
      this.first = { listing, plain, frameId };
      this.subject ??= sight
        .allowed(stack)
        .find(({ id, state }) => (order.windowId ? id === order.windowId : state === 'focused'))?.title;
    }
    return (this.latest = observation);
  }

  /** The planner's last look may be several subtasks old, or it may have had none. */
  async takeIfStale(): Promise<void> {
    if (!this.hasMarks || (await this.fingerprint()) !== this.latest?.fingerprint) await this.take();
  }

  /** Of the screen as it is now. */
  async fingerprint(): Promise<string> {
    return fingerprint((await this.run.sight.scan({ pixels: 'last' }, this.run.supervision.signal)).views);
  }
}
