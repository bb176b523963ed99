import type { RawEvent } from 'x11';
import { formatChord, MODIFIERS } from '../../../src-shared/keys';
import { clock, type Timer } from '../../base/clock';
import type { PersonInput } from '../../ports/device';
import { isHotkey } from '../gestures';
import { Listeners } from '../listeners';
import type { Connection } from './connection';
import { ALL_DEVICES, type VirtualDevices } from './input-extensions';
import { isAnyKeyDown } from './keyboard-hold';
import { CORE_KEYBOARD, Keymap } from './keymap';
import type { OwnInput } from './own-input';
import { pointer } from './queries';

/** A pointer that is placed, not moved, as remote-control tools do it, sends no raw event. */
const LOOK_MS = 50;

/** Hears the person through raw input events, which arrive whoever has grabbed the keyboard. */
export class Person {
  readonly #listeners = new Listeners<PersonInput>({
    onFirst: () => this.#watch(),
    onNone: () => this.#timer?.cancel(),
  });
  readonly #held = new Set<number>();
  #timer: Timer | undefined;
  #isMidGesture = false;
  #isTelling = false;

  constructor(
    private readonly x: Connection,
    private readonly virtual: VirtualDevices,
    private readonly ownInput: OwnInput,
  ) {
    const mask = ['RawKeyPress', 'RawKeyRelease', 'RawButtonPress', 'RawButtonRelease', 'RawMotion'];
    x.extensions.xinput?.XISelectEvents(x.root, { deviceId: ALL_DEVICES, mask });
    x.onEvent((event) => {
      // Each event comes again from the master device, but late when the window manager has frozen that.
      if ('sourceId' in event && event.deviceId === event.sourceId) this.#hear(event);
    });
    x.lost.addEventListener('abort', () => this.#timer?.cancel());
  }

  listen(listener: (input: PersonInput) => void): () => void {
    return this.#listeners.add(listener);
  }

  async holdsNothing(): Promise<boolean> {
    const [isKeyDown, { buttons }] = await Promise.all([isAnyKeyDown(this.x), pointer(this.x)]);
    return buttons === 0 && !isKeyDown;
  }

  /** Runs a gesture that moves the pointer. */
  async whilePointing(gesture: () => Promise<void>): Promise<void> {
    await this.#look('if moved');
    this.#isMidGesture = true;
    // A gesture that broke may have left the pointer anywhere.
    let tell: 'never' | 'if moved' = 'never';
    try {
      await gesture();
      tell = 'if moved';
    } finally {
      this.#isMidGesture = false;
      await this.#look(tell);
    }
  }

  #watch(): void {
    if (this.x.lost.aborted) return;
    this.#unlessLost(this.#look('never'));
    this.#timer = clock.every(LOOK_MS, () => this.#unlessLost(this.#look('if moved'))).unref();
  }

  #hear(event: RawEvent): void {
    const { name, detail, sourceId } = event;
    if (name !== 'XIRawMotion' && this.virtual.includes(sourceId) && this.ownInput.claim(event)) return;
    if (name === 'XIRawKeyRelease') {
      this.#held.delete(detail);
    } else if (name === 'XIRawKeyPress') {
      if (this.#held.has(detail)) return;
      if (!this.#listeners.isEmpty) this.#unlessLost(this.#tellChord([...this.#held], detail));
      this.#held.add(detail);
    } else if (name !== 'XIRawButtonRelease' && !this.#listeners.isEmpty && !this.#isTelling) {
      // A mouse can send a thousand events a second; one question at a time is enough.
      this.#isTelling = true;
      this.#unlessLost(this.#look('always').finally(() => (this.#isTelling = false)));
    }
  }

  async #tellChord(held: number[], keycode: number): Promise<void> {
    const keymap = await Keymap.read(this.x, CORE_KEYBOARD);
    const modifiers = MODIFIERS.filter((modifier) => held.some((code) => keymap.modifierOf(code) === modifier));
    const key = keymap.nameOf(keycode);
    if (!isHotkey({ modifiers, key })) return;
    this.#listeners.tellApart({ kind: 'chord', chord: formatChord({ modifiers, key }) });
  }

  async #look(tell: 'always' | 'if moved' | 'never'): Promise<void> {
    const wasMidGesture = this.#isMidGesture;
    const { point } = await pointer(this.x);
    const hasMoved = !this.ownInput.explains(point);
    const isMidGesture = wasMidGesture || this.#isMidGesture;
    if (hasMoved || !isMidGesture) this.ownInput.rest(point, isMidGesture);
    if (tell === 'always' || (tell === 'if moved' && hasMoved)) this.#listeners.tellApart({ kind: 'pointer', point });
  }

  /** The loss of the display is told by whatever is called next. */
  #unlessLost(work: Promise<void>): void {
    work.catch(() => {});
  }
}
