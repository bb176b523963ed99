import { setupFailure } from '../../../src-shared/failure';
import type { Point } from '../../../src-shared/geometry';
import { formatChord, MODIFIERS } from '../../../src-shared/keys';
import { clock } from '../../base/clock';
import type { MouseButton, PersonInput } from '../../ports/device';
import { callback } from '../native/binding';
import { OUR_MARK, type Step } from '../native/system';
import { Displays } from './displays';
import { cf, constant, owning, type Ref } from './foundation';
import { flagsOfKey, keyOf, MODIFIER_KEYS } from './keys';
import { cg } from './quartz';

const [PRIVATE_STATE, HARDWARE_STATE] = [-1, 1];
const [HID_TAP, SESSION_TAP, LISTEN_ONLY] = [0, 1, 1];
const FIELD = { clickState: 1, autorepeat: 8, keycode: 9, userData: 42 };
const [MOVED, KEY_DOWN, WHEEL, TAP_DISABLED] = [5, 10, 22, 0xffff_fffe];
const BUTTONS = {
  left: { number: 0, down: 1, up: 2, dragged: 6 },
  right: { number: 1, down: 3, up: 4, dragged: 7 },
  middle: { number: 2, down: 25, up: 26, dragged: 27 },
};
/** A notch is three lines. */
const LINES = { up: [3, 0], down: [-3, 0], left: [0, 3], right: [0, -3] };
const LINE_UNITS = 1;
const ANY_MODIFIER = Object.values(MODIFIER_KEYS).reduce((all, { flag }) => all | flag, 0);
/** Events that are posted at once can overtake one another. */
const GAP_MS = 1;
const SCALE_LASTS_MS = 2000;

/** An event says by itself which modifiers are down and whether it is a drag, so this keeps both. */
export class Sender {
  #source: Ref = null;
  #flags = 0;
  #held: MouseButton | undefined;
  #place: Point | undefined;

  send(steps: readonly Step[]): void {
    const source = (this.#source ??= cg.CGEventSourceCreate(PRIVATE_STATE));
    for (const step of steps) {
      if (step.kind === 'text') {
        // One at a time: many applications read only an event's first character.
        for (const character of step.text) this.#type(character);
      } else if (step.kind === 'key') {
        const flag = Object.values(MODIFIER_KEYS).find(({ code }) => code === step.code)?.flag ?? 0;
        this.#flags = step.isDown ? this.#flags | flag : this.#flags & ~flag;
        this.#post(cg.CGEventCreateKeyboardEvent(source, step.code, step.isDown), flagsOfKey(step.code));
      } else if (step.kind === 'wheel') {
        this.#post(cg.CGEventCreateScrollWheelEvent2(source, LINE_UNITS, 2, ...LINES[step.direction], 0));
      } else if (step.kind === 'move') {
        this.#place = new Displays().inPoints(step.point);
        const { dragged, number } = this.#held ? BUTTONS[this.#held] : { dragged: MOVED, number: 0 };
        this.#post(cg.CGEventCreateMouseEvent(source, dragged, this.#place, number));
      } else this.#press(step);
    }
  }

  #press({ button, isDown, nth }: Extract<Step, { kind: 'button' }>): void {
    const { down, up, number } = BUTTONS[button];
    // A new process that lets go of what the last one held has not moved the pointer yet.
    const place = this.#place ?? owning(cg.CGEventCreate(null), cg.CGEventGetLocation);
    const event = cg.CGEventCreateMouseEvent(this.#source, isDown ? down : up, place, number);
    if (event) cg.CGEventSetIntegerValueField(event, FIELD.clickState, nth);
    this.#held = isDown ? button : undefined;
    this.#post(event);
  }

  #type(character: string): void {
    for (const isDown of [true, false]) {
      const event = cg.CGEventCreateKeyboardEvent(this.#source, 0, isDown);
      if (event) cg.CGEventKeyboardSetUnicodeString(event, character.length, Buffer.from(character, 'utf16le'));
      this.#post(event);
    }
  }

  #post(event: Ref, flags = 0): void {
    if (!event) throw new Error('macOS would not make an input event.');
    cg.CGEventSetFlags(event, this.#flags | flags);
    cg.CGEventSetIntegerValueField(event, FIELD.userData, OUR_MARK);
    cg.CGEventPost(HID_TAP, event);
    cf.CFRelease(event);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, GAP_MS);
  }
}

/** Only modifiers and buttons: our events carry their own flags, and no other key changes what they mean. */
export function isAnythingHeld(): boolean {
  const isPressed = ({ number }: { number: number }): boolean => cg.CGEventSourceButtonState(HARDWARE_STATE, number);
  return (
    (Number(cg.CGEventSourceFlagsState(HARDWARE_STATE)) & ANY_MODIFIER) !== 0 || Object.values(BUTTONS).some(isPressed)
  );
}

/** A tap that only listens holds nothing up, and hears a key before a menu or a global shortcut takes it. */
export function listen(hear: (input: PersonInput) => void): void {
  const look = (kind: number, event: Ref): void => {
    const field = (name: keyof typeof FIELD): number => Number(cg.CGEventGetIntegerValueField(event, FIELD[name]));
    if (kind >= TAP_DISABLED) return cg.CGEventTapEnable(tap, true);
    if (field('userData') === OUR_MARK) return;
    if (kind !== KEY_DOWN) {
      const { x, y } = cg.CGEventGetLocation(event);
      return hear({ kind: 'pointer', point: { x: Math.floor(x * scale), y: Math.floor(y * scale) } });
    }
    const flags = Number(cg.CGEventGetFlags(event));
    const modifiers = MODIFIERS.filter((modifier) => flags & MODIFIER_KEYS[modifier].flag);
    const key = field('autorepeat') ? undefined : keyOf(field('keycode'), modifiers.includes('super'));
    if (key !== undefined) hear({ kind: 'chord', chord: formatChord({ modifiers, key }) });
  };
  let { scale } = new Displays();
  clock.every(SCALE_LASTS_MS, () => ({ scale } = new Displays())).unref();

  const kinds = [MOVED, KEY_DOWN, WHEEL, ...Object.values(BUTTONS).flatMap(({ down, dragged }) => [down, dragged])];
  const mask = kinds.reduce((all, kind) => all | (1 << kind), 0);
  const parameters = ['void *', 'uint32_t', 'void *', 'void *'];
  const heard = callback('void *', parameters, (_proxy: Ref, kind: number, event: Ref) => (look(kind, event), event));
  const tap = cg.CGEventTapCreate(SESSION_TAP, 0, LISTEN_ONLY, mask, heard, null);
  if (!tap) {
    throw setupFailure(
      'no-stop-key',
      'macOS does not let OSCAR hear the keyboard, so it would not hear its stop key.',
      'In System Settings > Privacy & Security > Input Monitoring, switch on the application that started OSCAR.',
    );
  }
  const source = cf.CFMachPortCreateRunLoopSource(null, tap, 0);
  cf.CFRunLoopAddSource(cf.CFRunLoopGetCurrent(), source, constant('kCFRunLoopDefaultMode'));
}
