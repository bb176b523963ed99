import type { Step } from '../../src-shared/action';
import { DESKTOP } from '../../src-shared/devices';
import { isSuccess, type Outcome, type RunEvent } from '../../src-shared/events';
import { fullText } from '../screen/listing';
import type { Recorder } from '../ports/storage';
import type { Checkpoint } from './checkpoint';
import type { RunContext } from './context';
import { describeStep } from './history';

const MILESTONES = new Set<RunEvent['type']>(['plan', 'item', 'script.finished', 'state', 'mode']);

/** Keeps the checkpoint of a planned run up to date, so that the run can be resumed however it ends. */
export class CheckpointKeeper {
  private sending?: Checkpoint['sending'];
  private isDue = false;
  private isClosed = false;

  constructor(
    private readonly run: Omit<RunContext, 'scripts'>,
    private readonly recorder: Recorder,
  ) {}

  hear(event: RunEvent): void {
    if (event.type === 'step.finished' || event.type === 'script.finished') this.sending = undefined;
    // An item that has only started has sent nothing, and must not be kept as one that may have.
    if (!MILESTONES.has(event.type) || this.isDue || (event.type === 'item' && event.status === 'started')) return;
    this.isDue = true;
    queueMicrotask(() => {
      this.isDue = false;
      // The one before still tells of every input.
      if (!this.isClosed) this.save().catch(() => {});
    });
  }

  /** Rejects if the disk does not take it. The input must then not be sent, or resuming could repeat it. */
  async beforeInput(step: Step): Promise<void> {
    this.sending = { subtaskId: step.subtaskId, text: describeStep(step) };
    await this.save().catch((error: unknown) => {
      this.sending = undefined;
      throw error;
    });
  }

  /** Never rejects. */
  async close(outcome: Outcome): Promise<void> {
    this.isClosed = true;
    await (isSuccess(outcome) ? this.recorder.dropCheckpoint() : this.save()).catch(() => {});
  }

  private save(): Promise<void> {
    return this.recorder.saveCheckpoint(this.run.sight.redactor.data(this.now()));
  }

  private now(): Checkpoint {
    const { order, supervision, tasks, history, notes, sight, situation } = this.run;
    const { instruction, attachments = [], device = DESKTOP, maxSteps, maxCost } = order;
    const { first, subject } = situation;
    return {
      order: { instruction, attachments, device, mode: supervision.mode, maxSteps, maxCost },
      tasks: tasks.saved,
      history: history.saved,
      sending: this.sending,
      notes: [...notes].map(([key, json]) => [key, JSON.parse(json)]),
      lastMarkId: sight.ids.last,
      subject,
      firstScreen: first && { text: fullText(first.listing), frameId: first.frameId },
    };
  }
}
