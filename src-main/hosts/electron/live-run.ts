import type { Command } from '../../../src-shared/commands';
import { DESKTOP } from '../../../src-shared/devices';
import type { RunEvent } from '../../../src-shared/events';
import { fold, type RunView, startView } from '../../../src-shared/view';
import { clock } from '../../base/clock';
import type { Assistant, Run, RunOrder } from '../../ports/assistant';

/** Commands after which the run sends input again. */
const GOES_ON = new Set<Command['type']>(['resume', 'steer', 'answer', 'edit-plan']);

/** A step that is paused between two of its gestures does not end, so it is waited for only as long as one takes. */
const GESTURE_MS = 1000;

interface Surroundings {
  /** Resolves once the overlay no longer has the keyboard. */
  giveKeyboardBack(): Promise<void>;
  /** Resolves once all that the person did in the live view has arrived. */
  personIsDone(): Promise<void>;
  onEvent(event: RunEvent): void;
}

/** The run in progress. It is kept here, not in the page, so that a crash of the page loses nothing. */
export class LiveRun {
  /** Kept after it has ended, which the page may have missed. */
  latest: RunView | undefined;
  #run: Promise<Run | undefined> | undefined;
  #device = DESKTOP;
  #onQuiet: (() => void)[] = [];

  constructor(
    private readonly assistant: Assistant,
    private readonly surroundings: Surroundings,
  ) {}

  get view(): RunView | undefined {
    return this.latest?.ending ? undefined : this.latest;
  }

  get active(): boolean {
    return this.#run !== undefined;
  }

  /** What it drives, while there is one. */
  get device(): string | undefined {
    return this.active ? this.#device : undefined;
  }

  /** It may send input to the person's own desktop at any moment. */
  get driving(): boolean {
    return this.device === DESKTOP && !this.view?.paused && !this.view?.request;
  }

  /** Whether it has that device, and has not left it to the person. */
  controls(device: string): boolean {
    return this.device === device && this.view?.paused !== 'take-over';
  }

  /** The run counts as active at once, so a stop that comes while it starts is not lost. */
  async start(prepare: () => Promise<RunOrder>, device = DESKTOP): Promise<void> {
    this.#device = device;
    const starting = prepare().then((order) => this.assistant.start(order, (event) => this.#hear(event)));
    this.#run = starting.catch(() => void (this.#run = undefined));
    await starting;
  }

  async send(command: Command): Promise<void> {
    const run = await this.#run;
    if (!run) return;
    if (GOES_ON.has(command.type)) {
      await (this.#device === DESKTOP ? this.surroundings.giveKeyboardBack() : this.surroundings.personIsDone());
    }
    run.send(command);
  }

  /** Pauses a run that is driving, and resolves once no input is on its way. */
  async hold(): Promise<void> {
    if (this.device !== DESKTOP) return;
    if (this.driving) await this.send({ type: 'pause' });
    await this.#quiet();
  }

  /** Leaves that device to the person, and resolves once no input is on its way to it. */
  async takeOver(device: string): Promise<void> {
    if (!this.controls(device)) return;
    await this.send({ type: 'take-over' });
    await this.#quiet();
  }

  async #quiet(): Promise<void> {
    if (this.view?.step?.status !== 'running') return;
    await Promise.race([new Promise<void>((resolve) => this.#onQuiet.push(resolve)), clock.sleep(GESTURE_MS)]);
  }

  #hear(event: RunEvent): void {
    this.latest = event.type === 'run.started' ? startView(event) : this.view && fold(this.view, event);
    if (event.type === 'run.ended') this.#run = undefined;
    if (this.view?.step?.status !== 'running') for (const resolve of this.#onQuiet.splice(0)) resolve();
    this.surroundings.onEvent(event);
  }
}
