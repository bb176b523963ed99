import type { GlobalShortcut } from 'electron';
import type { HotkeyName, Status } from '../../../src-shared/bridge';
import { type Chord, formatChord, parseChord } from '../../../src-shared/keys';
import type { Routine } from '../../../src-shared/routines';
import type { Settings } from '../../../src-shared/settings';
import type { Input } from '../../ports/device';

interface Binding {
  name: HotkeyName;
  chord: string;
  accelerator: string;
}

/** A global key needs a modifier other than Shift, or must be a function key: it is taken from every application. */
function usableChord(text: string): Chord | undefined {
  try {
    const chord = parseChord(text);
    const modified = chord.modifiers.some((modifier) => modifier !== 'shift');
    return chord.key && (modified || /^f\d+$/.test(chord.key)) ? chord : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The system's shortcuts only reserve the keys and reveal conflicts. They do not fire while a menu is open, and they
 * do fire for OSCAR's own input, so presses are taken from the device whenever there is one. On Wayland they
 * report success and never fire, so there the device reserves the keys too.
 */
export class Hotkeys {
  faults: Status['hotkeyFaults'] = {};
  #bindings: Binding[] = [];
  /** With the way to give each back. */
  readonly #reserved = new Map<Binding, () => void>();
  #reservedWith: Pick<Input, 'reserve'> | undefined;
  #answers: Promise<unknown> = Promise.resolve();
  #wanted: (name: HotkeyName) => boolean = () => false;

  constructor(
    private readonly shortcuts: Pick<GlobalShortcut, 'register' | 'unregister'>,
    private readonly hasDevice: () => boolean,
    private readonly act: (name: HotkeyName) => void,
    private readonly input: () => Pick<Input, 'reserve'> | undefined = () => undefined,
  ) {}

  /** Tries every key, so that a conflict is known before the key is needed. */
  bind({ hotkeys, savedInstructions }: Settings, routines: readonly Routine[] = []): void {
    this.#releaseAll();
    this.#bindings = [];
    this.faults = {};
    // Of two equal keys the earlier wins, so stop comes first.
    const chords: [HotkeyName, string | undefined][] = [
      ...(['stop', 'open', 'pause', 'approve'] as const).map((name): [HotkeyName, string] => [name, hotkeys[name]]),
      ...savedInstructions.map(({ hotkey }, index): [HotkeyName, string | undefined] => [`saved-${index}`, hotkey]),
      ...routines.map(({ name, hotkey }): [HotkeyName, string | undefined] => [`routine-${name}`, hotkey]),
    ];
    for (const [name, text] of chords) if (text !== undefined) this.#add(name, text);
    this.listenFor(this.#wanted);
  }

  /** Resolves once `faults` tells of every key that has been tried. */
  async settled(): Promise<void> {
    await this.#answers;
  }

  /** Keys that are not wanted for now are left to the other applications. */
  listenFor(wanted: (name: HotkeyName) => boolean): void {
    this.#wanted = wanted;
    // What a lost device held has gone with it.
    if (this.input() !== this.#reservedWith) this.#releaseAll();
    for (const binding of this.#bindings) {
      if (!wanted(binding.name)) this.#release(binding);
      else if (!this.faults[binding.name]) this.#reserve(binding);
    }
  }

  /** A chord that the person pressed. Stop is obeyed even when another program holds its key too. */
  hear(chord: string): void {
    const name = this.#bindings.find((binding) => binding.chord === chord)?.name;
    if (name && this.#wanted(name) && (name === 'stop' || !this.faults[name])) this.act(name);
  }

  #add(name: HotkeyName, text: string): void {
    const parsed = usableChord(text);
    const chord = parsed && formatChord(parsed);
    if (!chord) this.faults[name] = 'invalid';
    else if (this.#bindings.some((other) => other.chord === chord)) this.faults[name] = 'duplicate';
    else {
      const binding = { name, chord, accelerator: chord.replace(/\+\+$/, '+plus') };
      this.#bindings.push(binding);
      this.#reserve(binding);
    }
  }

  #reserve(binding: Binding): void {
    if (this.#reserved.has(binding)) return;
    const asked = this.#reservedWith?.reserve?.(binding.chord).catch(() => undefined);
    if (asked) {
      const { faults } = this;
      const answered = asked.then((giveBack) => giveBack || (faults[binding.name] = 'taken'));
      this.#answers = Promise.all([this.#answers, answered]).then(() => {});
      this.#reserved.set(binding, () => void asked.then((giveBack) => giveBack?.()));
      return;
    }
    try {
      const fallBack = (): void => {
        if (!this.hasDevice()) this.hear(binding.chord);
      };
      const giveBack = (): void => this.shortcuts.unregister(binding.accelerator);
      if (this.shortcuts.register(binding.accelerator, fallBack)) this.#reserved.set(binding, giveBack);
      else this.faults[binding.name] = 'taken';
    } catch {
      this.faults[binding.name] = 'invalid';
    }
  }

  #release(binding: Binding): void {
    this.#reserved.get(binding)?.();
    this.#reserved.delete(binding);
  }

  #releaseAll(): void {
    for (const binding of this.#reserved.keys()) this.#release(binding);
    this.#reservedWith = this.input();
  }
}
