import { Failure } from '../../../src-shared/failure';
import { clock, type Timer } from '../../base/clock';
import type { Variables } from '../../base/environment';
import { abortable, withAny } from '../../base/signals';
import { Child } from './child';
import type { Connection } from './connection';
import type { InputExtensions } from './input-extensions';
import type { Hold } from './keyboard-hold';
import type { OwnInput } from './own-input';
import { type Batch, sendDirectly, type Step } from './steps';

/** After an abort, how long steps under way may take before their process is killed. */
const GRACE_MS = 50;
const THAW_MS = 2000;

/** Sends steps, and resolves once the display has taken them. */
export type Inject = (steps: Step[], retreat?: Step[]) => Promise<void>;
/** The same for keys. False when none was sent, because the keyboard is no longer held so. */
export type InjectKeys = (steps: Step[], hold: Hold) => Promise<boolean>;

export function startInputProcess(env: Variables): Child<Batch> {
  const message = 'The process that sends input ended, so the action may be half done.';
  return new Child(
    'input',
    env,
    new Failure('script', 'input-died', message, 'Look at the screen before trying again.'),
  );
}

/** Supervises the process that sends input, and notes all that is sent. */
export class Injector {
  readonly #x: Connection;
  readonly #env: Variables;
  readonly #ownInput: OwnInput;
  #child: Child<Batch> | undefined;
  /** Button events that the server has taken but not passed on, while the window manager looks at a click. */
  #frozen = 0;

  constructor(x: Connection, env: Variables, extensions: InputExtensions, ownInput: OwnInput) {
    this.#x = x;
    this.#env = env;
    this.#ownInput = ownInput;
    x.onEvent((event) => {
      if (!('sourceId' in event) || !event.name.includes('Button') || !extensions.isVirtual(event.sourceId)) return;
      this.#frozen = Math.max(0, this.#frozen + (event.deviceId === event.sourceId ? 1 : -1));
    });
  }

  /** Runs one gesture. The signal that it gets also aborts when the process or the display dies. */
  async run(
    outer: AbortSignal,
    gesture: (inject: Inject, signal: AbortSignal, injectKeys: InjectKeys) => Promise<void>,
  ): Promise<void> {
    if (!this.#child || this.#child.died.aborted) this.#child = startInputProcess(this.#env);
    const child = this.#child;
    await withAny([outer, this.#x.lost, child.died], async (signal) => {
      await abortable(child.started, signal);
      const inject: Inject = async (steps, retreat = []) => {
        await this.#inject(child, { steps, retreat }, signal);
      };
      await gesture(inject, signal, (steps, hold) => this.#inject(child, { steps, retreat: [], hold }, signal));
    });
  }

  /** For tidying up, which has to work when the child does not. */
  async sendFromHere(steps: Step[]): Promise<void> {
    if (steps.length === 0) return;
    await this.#recorded(steps, async () => steps.forEach((step) => sendDirectly(this.#x, step)));
  }

  get isHolding(): boolean {
    return this.#ownInput.leftovers.hasButton;
  }

  async release(): Promise<void> {
    await this.sendFromHere(this.#ownInput.leftovers.undoing());
  }

  /** Resolves once our clicks have reached their window. Until then the server may still aim them anew. */
  async delivered(signal: AbortSignal): Promise<void> {
    if (this.#frozen === 0) return;
    const thawed = this.#x.nextEvent(() => this.#frozen === 0, THAW_MS);
    await abortable(thawed, signal).catch(() => this.#x.nextEvent(() => this.#frozen === 0, GRACE_MS / 2));
    this.#frozen = 0;
  }

  async close(): Promise<void> {
    this.#child?.kill();
    await this.#child?.exited;
  }

  async #inject(child: Child<Batch>, batch: Batch, signal: AbortSignal): Promise<boolean> {
    const { steps } = batch;
    if (steps.length === 0) return true;
    signal.throwIfAborted();
    let timer: Timer | undefined;
    const hurry = (): void => void (timer = clock.after(GRACE_MS, () => child.kill()));
    signal.addEventListener('abort', hurry);
    const answer = await this.#recorded(steps, () =>
      child.ask(batch).finally(() => {
        signal.removeEventListener('abort', hurry);
        timer?.cancel();
      }),
    );
    await this.delivered(signal);
    return answer === true;
  }

  async #recorded(steps: Step[], send: () => Promise<unknown>): Promise<unknown> {
    this.#ownInput.expect(steps);
    try {
      return await send();
    } catch (error) {
      // The server may not yet have read all that a dead child wrote.
      await this.#x.sync();
      throw error;
    } finally {
      await this.#x.sync().finally(() => this.#ownInput.close());
    }
  }
}
