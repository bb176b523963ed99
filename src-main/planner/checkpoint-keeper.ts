import { DESKTOP } from '../../src-shared/devices';
import { isSuccess, type Outcome, type RunEvent } from '../../src-shared/events';
import { fullText } from '../screen/listing';
import type { Checkpoint } from '../run/checkpoint';
import type { RunContext } from '../run/context';

const MILESTONES = new Set<RunEvent['type']>(['permit', 'plan', 'item', 'script.finished', 'state', 'mode']);

/** Keeps the checkpoint of a planned run up to date, so that the run can be resumed however it ends. */
export class CheckpointKeeper {
  private isDue = false;
  private isClosed = false;

  constructor(
    private readonly run: RunContext,
    private readonly permit: () => Checkpoint['permit'],
  ) {
    run.journal.writeAhead = () => this.save();
    run.history.ledger.onFullPage = (page) => run.emit({ type: 'ledger', page });
  }

  hear(event: RunEvent): void {
    // An item that has only started has sent nothing, and must not be kept as one that may have.
    if (!MILESTONES.has(event.type) || this.isDue || (event.type === 'item' && event.status === 'started')) return;
    this.isDue = true;
    queueMicrotask(() => {
      this.isDue = false;
      // The one before still tells of every input.
      if (!this.isClosed) this.save().catch(() => {});
    });
  }

  /** Never rejects. */
  async close(outcome: Outcome): Promise<void> {
    this.isClosed = true;
    await (isSuccess(outcome) ? this.run.parts.recorder.dropCheckpoint() : this.save()).catch(() => {});
  }

  private save(): Promise<void> {
    return this.run.parts.recorder.saveCheckpoint(this.run.sight.redactor.data(this.now()));
  }

  private now(): Checkpoint {
    const { order, supervision, tasks, history, notes, sight, observations, journal } = this.run;
    const { instruction, attachments = [], device = DESKTOP, maxSteps, maxCost } = order;
    const { first, subject } = observations;
    const { sending } = journal;
    return {
      order: { instruction, attachments, device, mode: supervision.mode, maxSteps, maxCost },
      tasks: tasks.saved,
      history: history.saved,
      sending: sending && { subtaskId: sending.subtaskId, text: sending.label },
      notes: [...notes].map(([key, json]) => [key, JSON.parse(json)]),
      lastMarkId: sight.ids.last,
      permit: this.permit(),
      subject,
      firstScreen: first && { text: fullText(first.listing), frameId: first.frameId },
    };
  }
}
