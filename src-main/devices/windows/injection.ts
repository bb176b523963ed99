import type { Point, Rect } from '../../../src-shared/geometry';
import { OUR_MARK, type Step } from '../native/system';
import { locked } from './barriers';
import { isExtended } from './keys';
import { user } from './win32';
import { desktopBounds } from './windows';

const INPUT_SIZE = 40;
const [KEYEVENTF_EXTENDEDKEY, KEYEVENTF_KEYUP, KEYEVENTF_UNICODE] = [1, 2, 4];
/** MOUSEEVENTF_MOVE, _VIRTUALDESK and _ABSOLUTE. */
const MOVE_TO = 0xc001;
/** The flag that lets a button go is twice the one that presses it. */
const BUTTON_DOWN = { left: 0x2, right: 0x8, middle: 0x20 };
const WHEEL = { up: [0x800, 120], down: [0x800, -120], left: [0x1000, -120], right: [0x1000, 120] } as const;
const SM_SWAPBUTTON = 23;

function mouse(flags: number, { x, y }: Point = { x: 0, y: 0 }, data = 0): Buffer {
  const input = Buffer.alloc(INPUT_SIZE);
  for (const [index, value] of [x, y, data, flags].entries()) input.writeInt32LE(value, 8 + 4 * index);
  input.writeUInt32LE(OUR_MARK, 32);
  return input;
}

function keyboard(code: number, scan: number, flags: number): Buffer {
  const input = Buffer.alloc(INPUT_SIZE);
  input.writeUInt32LE(1, 0);
  input.writeUInt16LE(code, 8);
  input.writeUInt16LE(scan, 10);
  input.writeUInt32LE(flags, 12);
  input.writeUInt32LE(OUR_MARK, 24);
  return input;
}

/** A place is given in 65,536ths of the whole desktop. The middle of a pixel comes back as that pixel. */
export function normalised({ x, y }: Point, desktop: Rect): Point {
  const part = (offset: number, size: number): number => Math.floor(((offset + 0.5) * 65_536) / size);
  return { x: part(x - desktop.x, desktop.width), y: part(y - desktop.y, desktop.height) };
}

function inputsOf(step: Step): Buffer[] {
  switch (step.kind) {
    case 'move':
      return [mouse(MOVE_TO, normalised(step.point, desktopBounds()))];
    case 'wheel':
      return [mouse(WHEEL[step.direction][0], undefined, WHEEL[step.direction][1])];
    case 'button': {
      // The flags name the buttons of the mouse, which a left-handed person has swapped.
      const other = ({ left: 'right', right: 'left', middle: 'middle' } as const)[step.button];
      return [mouse(BUTTON_DOWN[user.GetSystemMetrics(SM_SWAPBUTTON) ? other : step.button] * (step.isDown ? 1 : 2))];
    }
    case 'key': {
      const flags = (isExtended(step.code) ? KEYEVENTF_EXTENDEDKEY : 0) | (step.isDown ? 0 : KEYEVENTF_KEYUP);
      return [keyboard(step.code, user.MapVirtualKeyW(step.code, 0), flags)];
    }
    case 'text':
      // Past the layout and Caps Lock, one UTF-16 unit at a time.
      return step.text
        .split('')
        .flatMap((unit) => [0, KEYEVENTF_KEYUP].map((up) => keyboard(0, unit.charCodeAt(0), KEYEVENTF_UNICODE | up)));
  }
}

/** In one call, so that nothing of the person's comes in between. */
export function send(steps: readonly Step[]): void {
  const inputs = steps.flatMap(inputsOf);
  if (user.SendInput(inputs.length, Buffer.concat(inputs), INPUT_SIZE) !== inputs.length) throw locked();
}

export function sendIdleInput(): void {
  user.SendInput(1, mouse(0), INPUT_SIZE);
}
