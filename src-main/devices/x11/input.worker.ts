import { messageOf, scriptFailure, setupFailure } from '../../../src-shared/failure';
import { serveProcess } from '../../base/worker-calls';
import { readSession } from '../freedesktop/session';
import { Connection } from './connection';
import { type Hold, whileHeld } from './keyboard-hold';
import { Leftovers, sendDirectly, type Step } from './steps';

const BUTTONS = ['left', 'middle', 'right'];
const WHEEL: Record<number, [x: number, y: number]> = { 4: [0, 1], 5: [0, -1], 6: [1, 0], 7: [-1, 0] };

export interface InputCalls {
  /** `retreat` is sent before a held button is let go, should OSCAR die before its next call. */
  send(steps: Step[], retreat: Step[]): Promise<void>;
  /** False when no key was sent, because the keyboard is no longer held so. */
  strike(steps: Step[], hold: Hold): Promise<boolean>;
}

/**
 * robotjs drives the pointer. Keys go by keycode through XTEST, because robotjs cuts characters to their low byte, adds
 * no Shift or AltGr, and ends the process over a key that the layout lacks.
 */
serveProcess<InputCalls>(async () => {
  // Connecting first proves the display is there: without one, robotjs crashes.
  const x = await Connection.open(readSession(process.env).display);
  const { default: robot } = await import('robotjs').catch((error: unknown) => {
    const message = `robotjs cannot be loaded (${messageOf(error).split('\n')[0]}).`;
    throw setupFailure('no-robotjs', message, 'Install the packages libx11-6 and libxtst6.');
  });
  // Left to itself it would open display :0, whatever DISPLAY says.
  (robot as typeof robot & { setXDisplayName(name?: string): void }).setXDisplayName(process.env.DISPLAY);
  robot.setMouseDelay(0);

  const leftovers = new Leftovers();
  let retreat: Step[] = [];
  let isLeaving = false;
  const leave = (): void => {
    isLeaving = true;
    for (const step of [...retreat, ...leftovers.undoing()]) sendDirectly(x, step);
    const exit = (): never => process.exit();
    x.sync().then(exit, exit);
  };
  x.lost.addEventListener('abort', () => process.exit());
  process.on('SIGTERM', leave);

  const point = (step: Step): void => {
    if (step.kind === 'move') robot.moveMouse(step.point.x, step.point.y);
    if (step.kind === 'button') robot.mouseToggle(step.isDown ? 'down' : 'up', BUTTONS[step.code - 1] ?? 'left');
    if (step.kind === 'wheel') {
      const [across = 0, along = 0] = WHEEL[step.code] ?? [];
      robot.scrollMouse(across, along);
    }
    // This round trip also keeps robotjs's connection in order with ours.
    const at = robot.getMousePos();
    // While a button is down, the window manager may be holding the pointer's moves back.
    if (step.kind !== 'move' || leftovers.hasButton) return;
    if (at.x === step.point.x && at.y === step.point.y) return;
    throw scriptFailure(
      'point-unreachable',
      `The pointer stopped at (${at.x}, ${at.y}) instead of (${step.point.x}, ${step.point.y}).`,
      'The point may lie between monitors, or an application or the person may be holding the pointer.',
    );
  };

  /** The keys leave in one write, so that not even a kill can part a lock from its restoring. */
  const strike = (steps: Step[]): void => {
    for (const step of isLeaving ? [] : steps) {
      leftovers.note(step);
      sendDirectly(x, step);
    }
  };

  return {
    orphaned: leave,
    strike(steps, hold) {
      retreat = [];
      return whileHeld(x, hold, () => strike(steps));
    },
    async send(steps, wayBack) {
      retreat = wayBack;
      let hasUnsent = false;
      for (const step of steps) {
        const isDirect = step.kind === 'key' || step.kind === 'lock' || step.kind === 'bind';
        if (hasUnsent && !isDirect) await x.sync();
        // What went down after the tidying would stay down.
        if (isLeaving) return;
        hasUnsent = isDirect;
        leftovers.note(step);
        if (isDirect) sendDirectly(x, step);
        else point(step);
      }
      if (hasUnsent) await x.sync();
    },
  };
});
