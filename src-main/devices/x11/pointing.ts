import { Failure } from '../../../src-shared/failure';
import { contains, type Point, type Rect } from '../../../src-shared/geometry';
import type { Gesture } from '../../ports/device';
import type { Connection } from './connection';
import type { Inject, Injector } from './injector';
import { caughtUp } from './ping';
import { windowsAt } from './queries';
import { holding, type Step, toggle } from './steps';
import { abortable, pause } from './waiting';

export type PointerGesture = Exclude<Gesture, { kind: 'press' | 'type' }>;

const BUTTONS = { left: 1, middle: 2, right: 3, up: 4, down: 5 };
const SIDEWAYS = { left: 6, right: 7 };
/** Toolkits join presses within 500 ms and 5 pixels, or twice the pixels when scaled. GTK takes a third for 800 ms. */
const DOUBLE_CLICK = { ms: 520, thirdMs: 820, pixels: 12 };
export const DRAG = { gripMs: 60, moves: 12, moveMs: 12, restMs: 50 };
const LIMITS = { count: 3, ms: 60_000, amount: 1000 };
const OWNER_CHANGES = 1;

/** Refuses what robotjs would silently clamp or round to zero. */
export function checkPointing(gesture: PointerGesture, screen: Rect): void {
  for (const point of gesture.kind === 'drag' ? [gesture.from, gesture.to] : [gesture.point]) {
    if (Number.isFinite(point.x) && Number.isFinite(point.y) && contains(screen, point)) continue;
    throw new Failure(
      'script',
      'off-screen',
      `The point (${point.x}, ${point.y}) is not on the screen, which is ${screen.width}x${screen.height}.`,
      'Give a point on the screen, or scroll the target into view.',
    );
  }
  const check = (what: string, value: number, most: number): void => {
    if (Number.isFinite(value) && value > 0 && value <= most) return;
    throw new Failure('script', 'out-of-range', `${what} cannot be ${value}.`, `Give a number above 0, up to ${most}.`);
  };
  if (gesture.kind === 'click') check('The count of clicks', gesture.count, LIMITS.count);
  if (gesture.kind === 'hold') check('The milliseconds to hold', gesture.ms, LIMITS.ms);
  if (gesture.kind === 'scroll') check('The amount to scroll', gesture.amount, LIMITS.amount);
}

export interface PointerKeys {
  modifiers: number[];
  escape: number | undefined;
}

/** Keeps two clicks from being taken for a double click. */
export class Presses {
  #lastPress: { point: Point; button: string; joinsUntil: number } | undefined;

  /** Waits for as long as this press would make a double click with the last one. */
  async keepApart(gesture: PointerGesture, signal: AbortSignal): Promise<void> {
    const [press, last] = [pressOf(gesture), this.#lastPress];
    if (!press || last?.button !== press.button) return;
    const distance = Math.max(Math.abs(press.point.x - last.point.x), Math.abs(press.point.y - last.point.y));
    const left = last.joinsUntil - performance.now();
    if (distance <= DOUBLE_CLICK.pixels && left > 0) await pause(left, signal);
  }

  note(gesture: PointerGesture): void {
    const pressed = pressOf(gesture);
    const ms = gesture.kind === 'click' && gesture.count > 1 ? DOUBLE_CLICK.thirdMs : DOUBLE_CLICK.ms;
    this.#lastPress = pressed && { ...pressed, joinsUntil: performance.now() + ms };
  }
}

/** Turns pointer gestures into steps. */
export class Pointing {
  readonly presses = new Presses();
  readonly #x: Connection;
  readonly #injector: Injector;

  constructor(x: Connection, injector: Injector) {
    this.#x = x;
    this.#injector = injector;
    x.extensions.fixes?.SelectSelectionInput(x.root, x.atoms.XdndSelection, OWNER_CHANGES);
  }

  async perform(gesture: PointerGesture, keys: PointerKeys, inject: Inject, signal: AbortSignal): Promise<void> {
    // A left-handed person, or one who scrolls the other way, may have swapped the buttons.
    const mapping = await this.#x.demand<number[]>((reply) => this.#x.client.GetPointerMapping(reply));
    const physical = (button: number): number => mapping.indexOf(button) + 1 || button;
    const left = [physical(BUTTONS.left)];
    const press = async (steps: Step[]): Promise<void> => {
      await inject(steps);
      this.presses.note(gesture);
    };
    switch (gesture.kind) {
      case 'move':
        return inject([move(gesture.point)]);
      case 'click': {
        const click = holding('button', [physical(BUTTONS[gesture.button])]);
        await inject([move(gesture.point), ...toggle('key', keys.modifiers, true)]);
        // One at a time: Openbox loses clicks that queue up behind the one that it is looking at.
        for (let count = 0; count < gesture.count; count++) await press(click);
        return inject(toggle('key', keys.modifiers, false));
      }
      case 'hold':
        await press([move(gesture.point), ...toggle('button', left, true)]);
        await pause(gesture.ms, signal);
        return inject(toggle('button', left, false));
      case 'scroll': {
        const { direction } = gesture;
        const code = physical(direction === 'left' || direction === 'right' ? SIDEWAYS[direction] : BUTTONS[direction]);
        await inject([move(gesture.point)]);
        for (let notch = 0; notch < gesture.amount; notch++) await inject([{ kind: 'wheel', code }]);
        return;
      }
      case 'drag':
        return this.#cancelling(gesture.from, keys, async () => {
          await press([move(gesture.from), ...toggle('key', keys.modifiers, true), ...toggle('button', left, true)]);
          await glide(this.#x, gesture.from, gesture.to, inject, signal);
          await inject([...toggle('button', left, false), ...toggle('key', keys.modifiers, false)]);
        });
    }
  }

  /** A drag that breaks goes back to where it began before the button is let go, so that nothing lands halfway. */
  async #cancelling(from: Point, keys: PointerKeys, drag: () => Promise<void>): Promise<void> {
    let isCarrying = false;
    const stop = this.#x.onEvent((event) => {
      if (event.name === 'SelectionNotify' && event.selection === this.#x.atoms.XdndSelection) isCarrying = true;
    });
    try {
      await drag();
    } catch (error) {
      // Escape cancels drag and drop. In any other drag it might close a dialog.
      const escape = isCarrying && keys.escape ? [keys.escape] : [];
      if (this.#injector.isHolding) {
        await this.#injector.sendFromHere([...holding('key', escape), move(from)]);
      }
      throw error;
    } finally {
      stop();
    }
  }
}

/** Applications begin a drag on moves that follow the press, and agree on a drop while the pointer rests. */
async function glide(x: Connection, from: Point, to: Point, inject: Inject, signal: AbortSignal): Promise<void> {
  const catchUp = (windows: number[]): Promise<void> => abortable(caughtUp(x, windows), signal);
  const source = await windowsAt(x, whole(from));
  await Promise.all([pause(DRAG.gripMs, signal), catchUp(source)]);
  for (const [index, point] of wayOf(from, to).entries()) {
    await inject([move(point)]);
    await pause(DRAG.moveMs, signal);
    if (index + 1 === DRAG.moves / 2) await catchUp(source);
  }
  const target = await windowsAt(x, whole(to));
  // The source offers and the target answers. Some accept only when they are asked a second time.
  for (let round = 0; round < 2; round++) {
    await inject([move(to)]);
    await Promise.all([pause(DRAG.restMs, signal), catchUp(source)]);
    await catchUp(target);
  }
}

/** Slow at both ends: the first moves stay on what is dragged, and the last ones are over the target. */
export function wayOf(from: Point, to: Point): Point[] {
  return Array.from({ length: DRAG.moves }, (_, index) => {
    const part = (1 - Math.cos((Math.PI * (index + 1)) / DRAG.moves)) / 2;
    return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
  });
}

function pressOf(gesture: PointerGesture): { point: Point; button: string } | undefined {
  if (gesture.kind === 'click') return { point: gesture.point, button: gesture.button };
  if (gesture.kind === 'hold') return { point: gesture.point, button: 'left' };
  return gesture.kind === 'drag' ? { point: gesture.from, button: 'left' } : undefined;
}

export function whole({ x, y }: Point): Point {
  return { x: Math.floor(x), y: Math.floor(y) };
}

function move(point: Point): Step {
  return { kind: 'move', point: whole(point) };
}
