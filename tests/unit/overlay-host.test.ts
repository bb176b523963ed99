import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Hotkeys } from '../../src-main/hosts/electron/hotkeys';
import { anchorClearOf, boundsAt, roundedShape } from '../../src-main/hosts/electron/placement';
import { CALLS } from '../../src-shared/bridge';
import { contains, intersect } from '../../src-shared/geometry';
import { settingsSchema } from '../../src-shared/settings';

describe('hotkeys', () => {
  function bound(settings: object, { taken = [] as string[], device = true } = {}) {
    const reserved = new Map<string, () => void>();
    const acted: string[] = [];
    const system = {
      register: (keys: string, fire: () => void) => !taken.includes(keys) && Boolean(reserved.set(keys, fire)),
      unregister: (keys: string) => void reserved.delete(keys),
    };
    const hotkeys = new Hotkeys(
      system,
      () => device,
      (name) => acted.push(name),
    );
    hotkeys.listenFor((name) => name !== 'approve');
    hotkeys.bind(settingsSchema.parse(settings));
    return { hotkeys, reserved, acted };
  }

  test('the system’s callback, which OSCAR’s own input also fires, counts only without a device', () => {
    for (const device of [true, false]) {
      const { reserved, acted } = bound({}, { device });
      reserved.get('ctrl+shift+backspace')!();
      expect(acted).toEqual(device ? [] : ['stop']);
    }
  });

  test('a key that is not wanted now is left to other applications, and does nothing', () => {
    const { hotkeys, reserved, acted } = bound({});
    hotkeys.hear('ctrl+enter');
    expect([reserved.has('ctrl+enter'), acted]).toEqual([false, []]);
    hotkeys.listenFor(() => true);
    hotkeys.hear('ctrl+enter');
    expect([reserved.has('ctrl+enter'), acted]).toEqual([true, ['approve']]);
  });

  test('each key that cannot work is reported, and stop wins a conflict', () => {
    const savedInstructions = ['shift+a', 'ctrl+nonsense', 'ctrl+alt', 'f9'].map((hotkey) => ({ text: 'x', hotkey }));
    const { hotkeys } = bound(
      { hotkeys: { open: 'Shift+Ctrl+BackSpace' }, savedInstructions },
      { taken: ['ctrl+enter'] },
    );
    expect(hotkeys.faults).toEqual({
      open: 'duplicate',
      approve: 'taken',
      'saved-0': 'invalid',
      'saved-1': 'invalid',
      'saved-2': 'invalid',
    });
  });

  test('of the keys that another program holds, only stop is obeyed', () => {
    const taken = ['ctrl+shift+backspace', 'ctrl+shift+space'];
    const { hotkeys, acted } = bound({}, { taken });
    for (const chord of taken) hotkeys.hear(chord);
    expect(acted).toEqual(['stop']);
  });
});

describe('placement', () => {
  const work = { x: 1920, y: 32, width: 1366, height: 736 };
  const point = fc.record({ x: fc.integer({ min: 1920, max: 3286 }), y: fc.integer({ min: 32, max: 768 }) });

  test('wherever the panel is, it ends up on its display and off the target', () => {
    const size = { width: 440, height: 700 };
    fc.assert(
      fc.property(point, point, (anchor, corner) => {
        const target = { ...corner, width: 200, height: 30 };
        const bounds = boundsAt(anchorClearOf(target, boundsAt(anchor, size, work), work) ?? anchor, size, work);
        expect(intersect(bounds, target)).toBeUndefined();
        expect(intersect(bounds, work)).toEqual(bounds);
      }),
      { seed: 1 },
    );
  });

  test('a target too large to avoid is covered as little as can be, and then the panel stays put', () => {
    const [target, size] = [
      { x: 1920, y: 32, width: 1200, height: 736 },
      { width: 440, height: 700 },
    ];
    const moved = boundsAt(anchorClearOf(target, boundsAt({ x: 2500, y: 0 }, size, work), work)!, size, work);
    expect(moved.x + moved.width).toBeGreaterThan(3250);
    expect(boundsAt(anchorClearOf(target, moved, work)!, size, work)).toEqual(moved);
  });

  test('the shape leaves out the corners and nothing else', () => {
    const shape = roundedShape({ width: 100, height: 48 }, 24);
    const inside = ([x, y]: number[]) => shape.some((row) => contains(row, { x: x!, y: y! }));
    expect(
      [
        [0, 0],
        [99, 47],
        [3, 3],
      ].map(inside),
    ).toEqual([false, false, false]);
    expect(
      [
        [50, 0],
        [50, 47],
        [0, 24],
        [99, 23],
      ].map(inside),
    ).toEqual([true, true, true, true]);
  });
});

test('a change of settings carries only what was sent, and nothing unknown', () => {
  expect(CALLS.changeSettings.parse({ theme: 'dark' })).toEqual({ theme: 'dark' });
  expect([{ maxCost: -1 }, { apiKey: 'x' }].map((change) => CALLS.changeSettings.safeParse(change).success)).toEqual([
    false,
    false,
  ]);
});
