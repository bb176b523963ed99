import type { BaseWindow } from 'electron';
import type { Problem } from '../../../src-shared/failure';
import { clock } from '../../base/clock';
import type { Assistant } from '../../ports/assistant';
import type { AppWindow, Device, Input } from '../../ports/device';
import { problemOf } from './ipc';

const ACTIVATION_TIMEOUT_MS = 1000;

function handleOf(window: BaseWindow): number {
  return window.getNativeWindowHandle().readUInt32LE(0);
}

/** The host's own use of the device: hiding OSCAR's windows from it, hearing keys, and handing the keyboard back. */
export class DeviceLink {
  problem: Problem | undefined;
  #device: Device | undefined;
  #stopListening: (() => void) | undefined;

  constructor(
    private readonly assistant: Assistant,
    private readonly own: readonly BaseWindow[],
    private readonly onChord: (chord: string) => void,
  ) {}

  get connected(): boolean {
    return this.#device !== undefined;
  }

  get input(): Input | undefined {
    return this.#device?.input;
  }

  /** Cheap while the device lasts. One that was lost is replaced, and the new one is told everything again. */
  async connect(): Promise<void> {
    const device = await this.assistant.device().catch((error: unknown) => void (this.problem = problemOf(error)));
    if (device) this.problem = undefined;
    if (device === this.#device) return;
    this.#stopListening?.();
    this.#device = device;
    device?.screen.exclude(this.own.map(handleOf));
    this.#stopListening = device?.input.onPerson((input) => input.kind === 'chord' && this.onChord(input.chord));
  }

  /** The window that has the keyboard or, once OSCAR has taken it, the topmost one. */
  async frontWindow(): Promise<AppWindow | undefined> {
    const windows = (await this.#device?.screen.windows().catch(() => undefined)) ?? [];
    return (
      windows.find(({ state }) => state === 'focused') ??
      windows.find(({ state, kind }) => state === 'shown' && (kind === 'normal' || kind === 'dialog'))
    );
  }

  async focusOwn(window: BaseWindow): Promise<void> {
    await this.#device?.screen.focusOwn?.(handleOf(window), clock.timeout(ACTIVATION_TIMEOUT_MS)).catch(() => {});
  }

  /** A window that is gone or refuses is no reason to fail: the device sends no key while the overlay has the focus. */
  async activate(window: AppWindow): Promise<void> {
    await this.#device?.screen.activate(window.id, clock.timeout(ACTIVATION_TIMEOUT_MS)).catch(() => {});
  }
}
