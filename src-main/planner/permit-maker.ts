import type { Model } from '../ports/model';
import type { Checkpoint } from '../run/checkpoint';
import type { RunContext } from '../run/context';
import { askForPermit } from './permit-call';

/** Keeps a planned task's permit in step with what the user has said. */
export class PermitMaker {
  /** The user has asked for something to be changed, whatever has been added to the permit or taken out of it since. */
  meansChange = false;
  /** How many of their messages it has been made from. Missing until it has been made. */
  private heard?: number;

  constructor(
    private readonly run: RunContext,
    private readonly model: Model,
    private readonly saved?: Checkpoint['permit'],
  ) {}

  get toSave(): Checkpoint['permit'] {
    const places = this.run.permit.live?.places;
    return places && this.heard !== undefined ? { places, meansChange: this.meansChange } : this.saved;
  }

  /** Before each observation. `messages` are those that the user has written in this run. */
  async update(messages: readonly string[]): Promise<void> {
    const { run, saved } = this;
    const { permit, history } = run;
    if (!permit.live) await permit.open();
    if (saved && this.heard === undefined) {
      this.meansChange = saved.meansChange;
      this.heard = 0;
      await permit.restore(saved.places);
    }
    if (this.heard === messages.length) return;
    const isFirst = this.heard === undefined;
    const [entries] = await Promise.all([askForPermit(run, this.model, messages), isFirst && this.lookAhead()]);
    this.heard = messages.length;
    if (entries) {
      this.meansChange = entries.change.some((entry) => entry.trim() !== '');
      history.news.push(...(await permit.add(entries, 'model')));
    } else if (isFirst) await permit.addWindows((await permit.windows()).slice(0, 1), 'read', 'front');
  }

  /** Reads the window in front while the call is under way, so that the first observation finds its tree at hand. */
  private async lookAhead(): Promise<void> {
    const { sight, permit, supervision } = this.run;
    const [front] = await permit.windows();
    if (front) await sight.device.trees.read(front, [], 'showing', supervision.signal);
  }
}
