import { scriptFailure } from '../../../src-shared/failure';
import type { Point } from '../../../src-shared/geometry';
import type { Gesture } from '../../ports/device';
import { checkPointing, type PointerGesture } from '../gestures';
import type { Layout } from './layout';

export const NOTCH_DP = 80;
/** Slow enough that a list glides on for less than a notch. */
const SCROLL_DP_PER_S = 450;
/** A touch that begins nearer an edge goes back, goes home or pulls down the notifications. */
const EDGE_DP = 56;
const SWIPE_MS = 250;
const DRAG_MS = 700;
/** A touch cannot be called back, and a stop has to wait for it. */
const LONGEST_HOLD_MS = 2000;

function at({ x, y }: Point): string {
  return `${Math.round(x)} ${Math.round(y)}`;
}

/** A script for each touch of the gesture. */
export function touchScripts(gesture: PointerGesture, layout: Layout): string[] {
  checkPointing(gesture, layout.screen);
  const isMouseOnly =
    ('holding' in gesture && gesture.holding.length > 0) || (gesture.kind === 'click' && gesture.button !== 'left');
  if (isMouseOnly) {
    const message = 'A touch screen has no other buttons, and no keys to hold.';
    throw scriptFailure('bad-arguments', message, 'For a menu or a selection, use longPress().');
  }
  switch (gesture.kind) {
    case 'move':
      return [];
    case 'click':
      return [Array.from({ length: gesture.count }, () => `input tap ${at(gesture.point)}`).join('; ')];
    case 'hold':
      if (gesture.ms > LONGEST_HOLD_MS)
        throw scriptFailure('out-of-range', `A touch lasts at most ${LONGEST_HOLD_MS} ms.`);
      return [`input swipe ${at(gesture.point)} ${at(gesture.point)} ${Math.round(gesture.ms)}`];
    case 'drag': {
      const way = `${at(gesture.from)} ${at(gesture.to)}`;
      return [gesture.isSwipe ? `input swipe ${way} ${SWIPE_MS}` : `input draganddrop ${way} ${DRAG_MS}`];
    }
    case 'scroll':
      return strokes(gesture, layout);
  }
}

/** The finger moves against the direction, as often as it takes within the screen. */
function strokes({ point, direction, amount }: Extract<Gesture, { kind: 'scroll' }>, { screen, dp }: Layout): string[] {
  const axis = direction === 'up' || direction === 'down' ? 'y' : 'x';
  const sign = direction === 'down' || direction === 'right' ? -1 : 1;
  const [low, high] = [EDGE_DP * dp, (axis === 'y' ? screen.height : screen.width) - EDGE_DP * dp];
  const notch = NOTCH_DP * dp;
  // Too short a stroke would be a tap.
  const [first, last] = sign < 0 ? [low + notch, high] : [low, high - notch];
  const start = Math.min(last, Math.max(first, point[axis]));
  const room = sign < 0 ? start - low : high - start;
  const count = Math.ceil((amount * notch) / room);
  const length = (amount * notch) / count;
  const way = `${at({ ...point, [axis]: start })} ${at({ ...point, [axis]: start + sign * length })}`;
  return Array.from(
    { length: count },
    () => `input swipe ${way} ${Math.round((1000 * length) / dp / SCROLL_DP_PER_S)}`,
  );
}
