import { type Failure, scriptFailure } from '../../../src-shared/failure';
import type { Point } from '../../../src-shared/geometry';
import { ownWindowFocused } from '../failures';

export function ownWindowInTheWay(point: Point | undefined): Failure {
  if (!point) return ownWindowFocused();
  const message = `OSCAR's own window lies over (${point.x}, ${point.y}), so nothing was sent.`;
  return scriptFailure('own-window-covers', message, 'Use the keyboard, or ask the user to move it aside.');
}

/** The system would move the pointer to the nearest monitor, and click there. */
export function betweenMonitors({ x, y }: Point): Failure {
  return scriptFailure('off-screen', `The point (${x}, ${y}) lies between monitors.`, 'Give one on a monitor.');
}

export function isProgram(target: string): Failure {
  const message = `${target} is a program or a script, and opening it would run it.`;
  return scriptFailure('is-program', message, 'Use launch() for an installed application.');
}
