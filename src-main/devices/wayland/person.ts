import type { Point } from '../../../src-shared/geometry';
import { type Chord, formatChord, parseChord } from '../../../src-shared/keys';
import { clock, type Timer } from '../../base/clock';
import type { PersonInput } from '../../ports/device';
import { Listeners } from '../listeners';
import { keysymName } from '../x11/keysyms';
import type { InputState, Shell } from './shell';

const LOOK_MS = 50;
export const BUTTONS_MASK = 0x1f00;
const MODIFIER_NAMES = { ctrl: '<Control>', alt: '<Alt>', shift: '<Shift>', super: '<Super>' };

/** A chord as GNOME Shell spells it. */
function acceleratorOf({ modifiers, key = '' }: Chord): string {
  return modifiers.map((modifier) => MODIFIER_NAMES[modifier]).join('') + keysymName(key);
}

export function isNear(a: Point, b: Point): boolean {
  return Math.abs(a.x - b.x) <= 1 && Math.abs(a.y - b.y) <= 1;
}

/** Hears the person: the hotkeys that have been reserved, and a pointer that is not where OSCAR left it. */
export class Person {
  readonly #shell: Shell;
  readonly #listeners = new Listeners<PersonInput>();
  readonly #reserved = new Set<{ chord: string; accelerator: string }>();
  readonly #timer: Timer;
  #rest: Point | undefined;
  /** Odd while OSCAR moves the pointer. */
  #gestures = 0;
  #isLooking = false;

  /** The shell has to be asked where the pointer is, so that is done only while `isWanted`. */
  constructor(shell: Shell, isWanted: () => boolean) {
    this.#shell = shell;
    this.#timer = clock.every(LOOK_MS, () => {
      if (!this.#listeners.isEmpty && isWanted()) this.#look();
      else this.#rest = undefined;
    });
    this.#timer.unref();
    shell.on('Pressed', (pressed) => {
      const chord = [...this.#reserved].find(({ accelerator }) => accelerator === pressed)?.chord;
      if (chord) this.#listeners.tellApart({ kind: 'chord', chord });
    });
    shell.on('Started', () => {
      for (const { accelerator } of this.#reserved) shell.call('Reserve', 's', accelerator).catch(() => {});
    });
  }

  async reserve(text: string): Promise<(() => void) | undefined> {
    const chord = parseChord(text);
    const entry = { chord: formatChord(chord), accelerator: acceleratorOf(chord) };
    const giveBack = (): void => {
      const isLast = this.#reserved.delete(entry) && ![...this.#reserved].some((other) => other.chord === entry.chord);
      if (isLast) this.#shell.call('Unreserve', 's', entry.accelerator).catch(() => {});
    };
    this.#reserved.add(entry);
    let isHeld = false;
    try {
      isHeld = await this.#shell.call<boolean>('Reserve', 's', entry.accelerator);
    } finally {
      if (!isHeld) giveBack();
    }
    return isHeld ? giveBack : undefined;
  }

  listen(listener: (input: PersonInput) => void): () => void {
    return this.#listeners.add(listener);
  }

  /** Runs a gesture that leaves the pointer at `end`. */
  async whilePointing(before: InputState, end: Point, gesture: () => Promise<void>): Promise<void> {
    this.#notice(before);
    this.#gestures++;
    // A gesture that broke may have left the pointer anywhere.
    this.#rest = undefined;
    try {
      await gesture();
      this.#rest = end;
    } finally {
      this.#gestures++;
    }
  }

  close(): void {
    this.#timer.cancel();
  }

  #look(): void {
    const gestures = this.#gestures;
    if (this.#isLooking || gestures % 2 === 1) return;
    this.#isLooking = true;
    this.#shell
      .inputState()
      .then((state) => gestures === this.#gestures && this.#notice(state))
      // The loss of the shell is told by whatever is called next.
      .catch(() => {})
      .finally(() => (this.#isLooking = false));
  }

  #notice({ point, mask }: InputState): void {
    if (this.#rest && isNear(point, this.#rest) && !(mask & BUTTONS_MASK)) return;
    if (this.#rest) this.#listeners.tellApart({ kind: 'pointer', point });
    this.#rest = point;
  }
}
