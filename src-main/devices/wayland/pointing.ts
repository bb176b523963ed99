import type { Point } from '../../../src-shared/geometry';
import { clock } from '../../base/clock';
import { DRAG, type PointerGesture, type Presses, startOf, wayOf, whole } from '../gestures';
import { type Held, type Injector, MODIFIER_KEYS } from './injector';

const BUTTONS = { left: 0x110, right: 0x111, middle: 0x112 };

/** Turns a gesture into what the portal takes. `catchUp` waits for the applications to have done with it so far. */
export async function point(
  gesture: PointerGesture,
  injector: Injector,
  presses: Presses,
  catchUp: () => Promise<void>,
): Promise<void> {
  const { signal } = injector;
  const modifiers = 'holding' in gesture ? gesture.holding.map((name) => MODIFIER_KEYS[name]) : [];
  const button: Held = ['PointerButton', BUTTONS[gesture.kind === 'click' ? gesture.button : 'left']];
  const press = (inside?: () => Promise<void>): Promise<void> =>
    injector.holding([button], () => {
      presses.note(gesture);
      return inside?.() ?? Promise.resolve();
    });
  await injector.move(whole(startOf(gesture)));
  // A window that has not yet heard of the pointer's arrival may miss the press.
  if (gesture.kind !== 'move') await catchUp();
  switch (gesture.kind) {
    case 'move':
      return;
    case 'click':
      return injector.holding(modifiers, async () => {
        for (let count = 0; count < gesture.count; count++) await press();
      });
    case 'hold':
      return press(() => clock.sleep(gesture.ms, signal));
    case 'scroll': {
      const { direction } = gesture;
      const axis = direction === 'up' || direction === 'down' ? 'vertical' : 'horizontal';
      const step = direction === 'up' || direction === 'left' ? -1 : 1;
      for (let notch = 0; notch < gesture.amount; notch++) await injector.wheel(axis, step);
      return;
    }
    case 'drag':
      return injector.holding(modifiers, () => press(() => glide(gesture, injector, catchUp)));
  }
}

/** Applications begin a drag on moves that follow the press, and agree on a drop while the pointer rests. */
async function glide(
  drag: { from: Point; to: Point },
  injector: Injector,
  catchUp: () => Promise<void>,
): Promise<void> {
  const rest = (ms: number): Promise<unknown> => Promise.all([clock.sleep(ms, injector.signal), catchUp()]);
  try {
    await rest(DRAG.gripMs);
    for (const spot of wayOf(drag.from, drag.to)) {
      // Between monitors of different sizes the way may lead off the screen.
      await injector.move(whole(spot)).catch(() => injector.signal.throwIfAborted());
      await rest(DRAG.moveMs);
    }
    // The shell tells a window only of a pointer that has moved.
    for (const x of [drag.to.x + (drag.to.x > drag.from.x ? -1 : 1), drag.to.x]) {
      await injector.move(whole({ x, y: drag.to.y }));
      await rest(DRAG.restMs);
    }
  } catch (error) {
    // It goes back to where it began before the button is let go, so that nothing lands halfway.
    await injector.move(whole(drag.from), injector.portal.ended).catch(() => {});
    throw error;
  }
}
