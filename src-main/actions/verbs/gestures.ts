import type { Point } from '../../../src-shared/geometry';
import { parseChord } from '../../../src-shared/keys';
import type { Gesture } from '../../ports/device';
import type { Hands, Send } from '../hands';

export function key(chord: string): Gesture {
  return { kind: 'press', chord: parseChord(chord) };
}

const EDITING = { selectAll: 'ctrl+a', lineEnd: 'end', textEnd: 'ctrl+end' };

/** As the device's platform has it. */
export function editingKey({ sight }: Hands, name: keyof typeof EDITING): Gesture {
  return key((sight.device.platform.editing ?? EDITING)[name]);
}

export function leftClick(point: Point): Gesture {
  return { kind: 'click', point, button: 'left', count: 1, holding: [] };
}

/** Any application can take the keyboard between two gestures, so this looks before each. */
export function toKeyboard({ front, overseer, signal }: Hands, send: Send): Send {
  return async (gesture) => {
    await front.keyboard(overseer.holds, signal);
    await send(gesture);
  };
}
