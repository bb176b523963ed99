import type { RawEvent } from 'x11';
import type { Point } from '../../../src-shared/geometry';
import { holding, Leftovers, type Step } from './steps';

/**
 * What OSCAR injects, written down before it is sent. The device cannot tell ours from the person's: over VNC theirs
 * comes through XTEST too.
 */
export class OwnInput {
  /** Follows what the server has confirmed, so it holds even when the input process dies in mid-gesture. */
  readonly leftovers = new Leftovers();
  #expected: Step[] = [];
  /** Where the pointer may be without the person having moved it. */
  #spots: Point[] = [];

  expect(steps: readonly Step[]): void {
    for (const step of steps) {
      if (step.kind === 'move') this.#spots.push(step.point);
      else if (step.kind === 'bind') this.leftovers.note(step);
      else if (step.kind !== 'wheel') this.#expected.push(step);
      else this.#expected.push(...holding('button', [step.code]));
    }
  }

  /** Call it once all events of the steps have arrived. What never came must not hide the person's own. */
  close(): void {
    this.#expected = [];
  }

  /** Whether this press or release on a virtual device is ours. Each entry answers for one event. */
  claim({ name, detail: code }: RawEvent): boolean {
    const kind = name.includes('Key') ? 'key' : 'button';
    const isDown = name.endsWith('Press');
    const index = this.#expected.findIndex(
      (step) => step.kind === kind && step.code === code && step.isDown === isDown,
    );
    if (index >= 0) this.#expected.splice(index, 1);
    if (index >= 0 || !isDown) this.leftovers.note({ kind, code, isDown });
    return index >= 0;
  }

  explains({ x, y }: Point): boolean {
    return this.#spots.some((spot) => spot.x === x && spot.y === y);
  }

  /** The pointer is here. While a gesture lasts, its points stay ours as well. */
  rest(point: Point, isMidGesture: boolean): void {
    this.#spots = isMidGesture ? [...this.#spots, point] : [point];
  }
}
