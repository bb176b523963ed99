import fc from 'fast-check';
import koffi from 'koffi';
import { beforeEach, expect, test, vi } from 'vitest';
import { recipient } from '../../../src-main/devices/windows/barriers';
import { capture } from '../../../src-main/devices/windows/capture';
import { normalised } from '../../../src-main/devices/windows/injection';

// Wine has neither a lock screen nor a boundary between users and administrators, so Windows's answers are stood in for.

const [FRONT, BENEATH, US] = [11, 22, process.pid];
let windows: { desktop?: string; programs: Record<number, string>; elevated: number[]; sealed: number[] };
const say = (out: Buffer, text = '') => out.write(text, 'utf16le');

/** A window's handle is its process's id, and so are the handles of that process and of its token. */
const FUNCTIONS: Record<string, (...args: any[]) => unknown> = {
  OpenInputDesktop: () => (windows.desktop ? 1 : 0),
  GetUserObjectInformationW: (_desktop, _what, out) => say(out, windows.desktop),
  GetForegroundWindow: () => FRONT,
  MonitorFromPoint: (point: bigint) => Number(BigInt.asIntN(32, point) >= -1920n),
  WindowFromPoint: () => BENEATH,
  GetAncestor: (window) => window,
  GetWindowThreadProcessId: (window, out) => out.writeUInt32LE(window),
  OpenProcess: (_access, _inherit, pid) => pid,
  QueryFullProcessImageNameW: (pid, _flags, out) => say(out, `C:\\Apps\\${windows.programs[pid]}.exe`),
  OpenProcessToken: (pid, _access, out) => !windows.sealed.includes(pid) && out.writeUInt32LE(pid),
  GetTokenInformation: (pid, _what, out) => out.writeUInt32LE(Number(windows.elevated.includes(pid))),
  GetClassNameW: (window, out) => say(out, windows.programs[window] === 'ssh' ? 'ConsoleWindowClass' : 'Frame'),
};

beforeEach(() => {
  windows = { desktop: 'Default', programs: { [FRONT]: 'notepad', [BENEATH]: 'regedit' }, elevated: [], sealed: [] };
  const func = (prototype: string) => FUNCTIONS[/(\w+)\(/.exec(prototype)![1]!] ?? (() => 1);
  vi.spyOn(koffi, 'load').mockReturnValue({ func } as unknown as ReturnType<typeof koffi.load>);
});

const point = { x: -5, y: 5 };

test('input goes to the window in front or under the pointer, and a console is called a terminal', () => {
  windows.programs[FRONT] = 'ssh';
  expect([recipient(undefined, []), recipient(point, [])]).toEqual(['ssh (terminal)', 'regedit']);
  expect(() => recipient({ x: -2000, y: 5 }, [])).toThrow(/between monitors/);
});

test.each(['elevated', 'sealed'] as const)('a window whose process is %s is refused by name', (how) => {
  windows[how] = [BENEATH];
  expect(() => recipient(point, [])).toThrow(/^regedit runs as administrator.*Ask the user/);
  expect(recipient(undefined, [])).toBe('notepad');
  windows.elevated.push(US);
  expect(recipient(point, [])).toBe('regedit');
});

test.each([
  ['the password prompt', () => (windows.desktop = undefined)],
  ['a security prompt', () => (windows.desktop = 'Winlogon')],
  ["the lock screen's picture", () => (windows.programs[FRONT] = 'LockApp')],
])('%s stops input and capture', (_, show) => {
  show();
  expect(() => recipient(undefined, [])).toThrow(/Windows is locked/);
  expect(() => capture({ x: 0, y: 0, width: 1, height: 1 }, [])).toThrow(/Windows is locked/);
});

test('every pixel of any desktop comes back from the 65,536ths that it is sent in', () => {
  const whole = (min: number, max: number) => fc.integer({ min, max });
  fc.assert(
    fc.property(whole(-16_000, 0), whole(640, 32_000), fc.nat(), (x, width, seed) => {
      const offset = seed % width;
      const sent = normalised({ x: x + offset, y: 0 }, { x, y: 0, width, height: 1 }).x;
      expect(Math.floor((sent * width) / 65_536)).toBe(offset);
    }),
  );
});
