import type { Point } from '../../../src-shared/geometry';
import { clock } from '../../base/clock';
import { DRAG, type PointerGesture, Presses, wayOf, whole } from '../gestures';
import { abortable } from '../../base/signals';
import type { Connection } from './connection';
import type { Inject, Injector } from './injector';
import { caughtUp } from './ping';
import { windowsAt } from './queries';
import { holding, type Step, toggle } from './steps';

const BUTTONS = { left: 1, middle: 2, right: 3, up: 4, down: 5 };
const SIDEWAYS = { left: 6, right: 7 };
const OWNER_CHANGES = 1;

interface PointerKeys {
  modifiers: number[];
  escape: number | undefined;
}

/** Turns pointer gestures into steps. */
export class Pointing {
  readonly presses = new Presses();

  constructor(
    private readonly x: Connection,
    private readonly injector: Injector,
  ) {
    x.extensions.fixes?.SelectSelectionInput(x.root, x.atoms.XdndSelection, OWNER_CHANGES);
  }

  async perform(gesture: PointerGesture, keys: PointerKeys, inject: Inject, signal: AbortSignal): Promise<void> {
    // A left-handed person, or one who scrolls the other way, may have swapped the buttons.
    const mapping = await this.x.demand('GetPointerMapping');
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
        await clock.sleep(gesture.ms, signal);
        return inject(toggle('button', left, false));
      case 'scroll': {
        const { direction } = gesture;
        const code = physical(direction === 'left' || direction === 'right' ? SIDEWAYS[direction] : BUTTONS[direction]);
        await inject([move(gesture.point)]);
        for (let notch = 0; notch < gesture.amount; notch++) await inject([{ kind: 'wheel', code }]);
        return;
      }
      case 'drag':
        return this.#cancelling(gesture.from, keys, async (retreat) => {
          await press([move(gesture.from), ...toggle('key', keys.modifiers, true), ...toggle('button', left, true)]);
          await glide(this.x, gesture.from, gesture.to, (steps) => inject(steps, retreat()), signal);
          await inject([...toggle('button', left, false), ...toggle('key', keys.modifiers, false)]);
        });
    }
  }

  /** A drag that breaks goes back to where it began before the button is let go, so that nothing lands halfway. */
  async #cancelling(from: Point, keys: PointerKeys, drag: (retreat: () => Step[]) => Promise<void>): Promise<void> {
    let isCarrying = false;
    const stop = this.x.onEvent((event) => {
      if (event.name === 'SelectionNotify' && event.selection === this.x.atoms.XdndSelection) isCarrying = true;
    });
    // Escape cancels drag and drop. In any other drag it might close a dialog.
    const retreat = (): Step[] => [...holding('key', isCarrying && keys.escape ? [keys.escape] : []), move(from)];
    try {
      await drag(retreat);
    } catch (error) {
      if (this.injector.isHolding) await this.injector.sendFromHere(retreat());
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
  await Promise.all([clock.sleep(DRAG.gripMs, signal), catchUp(source)]);
  for (const [index, point] of wayOf(from, to).entries()) {
    await inject([move(point)]);
    await clock.sleep(DRAG.moveMs, signal);
    if (index + 1 === DRAG.moves / 2) await catchUp(source);
  }
  const target = await windowsAt(x, whole(to));
  // The source offers and the target answers. Some accept only when they are asked a second time.
  for (let round = 0; round < 2; round++) {
    await inject([move(to)]);
    await Promise.all([clock.sleep(DRAG.restMs, signal), catchUp(source)]);
    await catchUp(target);
  }
}

function move(point: Point): Step {
  return { kind: 'move', point: whole(point) };
}
