import { scriptFailure } from '../../../src-shared/failure';
import { contains, type Point } from '../../../src-shared/geometry';
import type { Modifier } from '../../../src-shared/keys';
import { Progress } from '../../base/progress';
import { BusError } from '../freedesktop/bus-connection';
import { isNear } from './person';
import type { PortalSession } from './portal';
import type { Monitor, Shell } from './shell';

const ARRIVAL_MS = 300;

/** What can be held down. Keys that a person may have swapped, such as Ctrl and Caps Lock, go by their keysym. */
export type Held = readonly [kind: 'KeyboardKeysym' | 'KeyboardKeycode' | 'PointerButton', code: number];

export const MODIFIER_KEYS: Record<Modifier | 'altgr', Held> = {
  ctrl: ['KeyboardKeysym', 0xffe3],
  alt: ['KeyboardKeysym', 0xffe9],
  shift: ['KeyboardKeysym', 0xffe1],
  super: ['KeyboardKeysym', 0xffeb],
  altgr: ['KeyboardKeysym', 0xfe03],
};

/** Sends the smallest parts of one gesture through the portal. The shell lets go of all when a session ends. */
export class Injector {
  constructor(
    readonly portal: PortalSession,
    readonly shell: Shell,
    private readonly monitors: readonly Monitor[],
    readonly signal: AbortSignal,
  ) {}

  /** Presses these in order around `inside`, and lets them go in reverse however that ends. */
  async holding([first, ...rest]: readonly Held[], inside?: () => Promise<void>): Promise<void> {
    if (!first) return inside?.();
    this.signal.throwIfAborted();
    await this.portal.notify(first[0], 'iu', first[1], 1);
    try {
      await this.holding(rest, inside);
    } finally {
      await this.portal.notify(first[0], 'iu', first[1], 0);
    }
  }

  async wheel(axis: 'vertical' | 'horizontal', steps: number): Promise<void> {
    this.signal.throwIfAborted();
    await this.portal.notify('PointerAxisDiscrete', 'ui', axis === 'vertical' ? 0 : 1, steps);
  }

  /** Resolves once the shell has the pointer there, so that no press can land elsewhere. */
  async move(point: Point, signal = this.signal): Promise<void> {
    const hasArrived = async (): Promise<boolean> => {
      await this.portal.flush();
      return Progress.within(ARRIVAL_MS, signal).until(async () =>
        isNear((await this.shell.inputState()).point, point),
      );
    };
    signal.throwIfAborted();
    if ((await this.#place(point)) && (await hasArrived())) return;
    for (let tries = 0; tries < 3; tries++) {
      const { point: now } = await this.shell.inputState();
      await this.portal.notify('PointerMotion', 'dd', point.x - now.x, point.y - now.y);
      if (await hasArrived()) return;
    }
    throw scriptFailure(
      'pointer-held',
      `The pointer did not get to (${point.x}, ${point.y}).`,
      'Someone is moving the mouse, or an application holds it. Try again.',
    );
  }

  /**
   * With fractional scaling the shell counts a cast in the monitor's own pixels, while the portal refuses what lies
   * beyond the smaller size that it was told. False in that case.
   */
  async #place(point: Point): Promise<boolean> {
    const stream = this.portal.streams.find(({ rect }) => contains(rect, point));
    if (!stream) {
      const message = `The point (${point.x}, ${point.y}) is not on a monitor that is shared with OSCAR.`;
      throw scriptFailure('off-screen', message, 'Move the window to a shared monitor, or ask the user to.');
    }
    const density = this.monitors.find(({ rect }) => contains(rect, point))?.density ?? 1;
    const [x, y] = [(point.x - stream.rect.x) * density, (point.y - stream.rect.y) * density];
    try {
      await this.portal.notify('PointerMotionAbsolute', 'udd', stream.node, x, y);
      return true;
    } catch (error) {
      if (error instanceof BusError) return false;
      throw error;
    }
  }
}
