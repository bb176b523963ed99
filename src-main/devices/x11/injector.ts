import { scriptFailure } from '../../../src-shared/failure';
import { clock, type Timer } from '../../base/clock';
import type { Variables } from '../../base/environment';
import { abortable, withAny } from '../../base/signals';
import type { WorkerProcess } from '../../base/worker-calls';
import type { Connection } from './connection';
import type { VirtualDevices } from './input-extensions';
import type { InputCalls } from './input.worker';
import type { Hold } from './keyboard-hold';
import type { OwnInput } from './own-input';
import { sendDirectly, type Step } from './steps';
import { startWorker } from './workers';

/** After an abort, how long steps under way may take before their process is killed. */
const GRACE_MS = 50;
const THAW_MS = 2000;

/** Sends steps, and resolves once the display has taken them. */
export type Inject = (steps: Step[], retreat?: Step[]) => Promise<void>;
/** The same for keys. False when none was sent, because the keyboard is no longer held so. */
export type InjectKeys = (steps: Step[], hold: Hold) => Promise<boolean>;

export function startInputProcess(env: Variables): WorkerProcess<InputCalls> {
  const message = 'The process that sends input ended, so the action may be half done.';
  const death = scriptFailure('input-died', message, 'Look at the screen before trying again.');
  return startWorker('input', env, death);
}

/** Supervises the process that sends input, and notes all that is sent. */
export class Injector {
  #worker: WorkerProcess<InputCalls> | undefined;
  /** Button events that the server has taken but not passed on, while the window manager looks at a click. */
  #frozen = 0;

  constructor(
    private readonly x: Connection,
    private readonly env: Variables,
    virtual: VirtualDevices,
    private readonly ownInput: OwnInput,
  ) {
    x.onEvent((event) => {
      if (!('sourceId' in event) || !event.name.includes('Button') || !virtual.includes(event.sourceId)) return;
      this.#frozen = Math.max(0, this.#frozen + (event.deviceId === event.sourceId ? 1 : -1));
    });
  }

  /** Runs one gesture. The signal that it gets also aborts when the process or the display dies. */
  async run(
    outer: AbortSignal,
    gesture: (inject: Inject, signal: AbortSignal, injectKeys: InjectKeys) => Promise<void>,
  ): Promise<void> {
    if (!this.#worker || this.#worker.died.aborted) this.#worker = startInputProcess(this.env);
    const worker = this.#worker;
    await withAny([outer, this.x.lost, worker.died], async (signal) => {
      await abortable(worker.started, signal);
      const inject: Inject = async (steps, retreat = []) => {
        if (steps.length > 0) await this.#inject(steps, () => worker.call('send', steps, retreat), signal);
      };
      const injectKeys: InjectKeys = async (steps, hold) =>
        steps.length === 0 || this.#inject(steps, () => worker.call('strike', steps, hold), signal);
      await gesture(inject, signal, injectKeys);
    });
  }

  /** For tidying up, which has to work when the worker does not. */
  async sendFromHere(steps: Step[]): Promise<void> {
    if (steps.length === 0) return;
    await this.#recorded(steps, async () => steps.forEach((step) => sendDirectly(this.x, step)));
  }

  get isHolding(): boolean {
    return this.ownInput.leftovers.hasButton;
  }

  async release(): Promise<void> {
    await this.sendFromHere(this.ownInput.leftovers.undoing());
  }

  /** Resolves once our clicks have reached their window. Until then the server may still aim them anew. */
  async delivered(signal: AbortSignal): Promise<void> {
    if (this.#frozen === 0) return;
    const thawed = this.x.nextEvent(() => this.#frozen === 0, THAW_MS);
    await abortable(thawed, signal).catch(() => this.x.nextEvent(() => this.#frozen === 0, GRACE_MS / 2));
    this.#frozen = 0;
  }

  async close(): Promise<void> {
    this.#worker?.kill();
    await this.#worker?.exited;
  }

  async #inject<T>(steps: Step[], send: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const worker = this.#worker;
    signal.throwIfAborted();
    let timer: Timer | undefined;
    const hurry = (): void => void (timer = clock.after(GRACE_MS, () => worker?.kill()));
    signal.addEventListener('abort', hurry);
    const answer = await this.#recorded(steps, () =>
      send().finally(() => {
        signal.removeEventListener('abort', hurry);
        timer?.cancel();
      }),
    );
    await this.delivered(signal);
    return answer;
  }

  async #recorded<T>(steps: Step[], send: () => Promise<T>): Promise<T> {
    this.ownInput.expect(steps);
    try {
      return await send();
    } catch (error) {
      // The server may not yet have read all that a dead worker wrote.
      await this.x.sync();
      throw error;
    } finally {
      await this.x.sync().finally(() => this.ownInput.close());
    }
  }
}
