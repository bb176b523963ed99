import type { GlobalShortcut } from 'electron';
import type { HotkeyName, Status } from '../../../src-shared/bridge';
import { type Chord, formatChord, parseChord } from '../../../src-shared/keys';
import type { Routine } from '../../../src-shared/routines';
import type { Settings } from '../../../src-shared/settings';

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
 * do fire for OSCAR's own input, so presses are taken from the device whenever there is one.
 */
export class Hotkeys {
  faults: Status['hotkeyFaults'] = {};
  readonly #shortcuts: Pick<GlobalShortcut, 'register' | 'unregister'>;
  readonly #act: (name: HotkeyName) => void;
  readonly #hasDevice: () => boolean;
  #bindings: Binding[] = [];
  readonly #reserved = new Set<Binding>();
  #wanted: (name: HotkeyName) => boolean = () => false;

  constructor(
    shortcuts: Pick<GlobalShortcut, 'register' | 'unregister'>,
    hasDevice: () => boolean,
    act: (name: HotkeyName) => void,
  ) {
    this.#shortcuts = shortcuts;
    this.#hasDevice = hasDevice;
    this.#act = act;
  }

  /** Tries every key, so that a conflict is known before the key is needed. */
  bind({ hotkeys, savedInstructions }: Settings, routines: readonly Routine[] = []): void {
    for (const binding of this.#reserved) this.#release(binding);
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

  /** Keys that are not wanted for now are left to the other applications. */
  listenFor(wanted: (name: HotkeyName) => boolean): void {
    this.#wanted = wanted;
    for (const binding of this.#bindings) {
      if (!wanted(binding.name)) this.#release(binding);
      else if (!this.faults[binding.name]) this.#reserve(binding);
    }
  }

  /** A chord that the person pressed. Stop is obeyed even when another program holds its key too. */
  hear(chord: string): void {
    const name = this.#bindings.find((binding) => binding.chord === chord)?.name;
    if (name && this.#wanted(name) && (name === 'stop' || !this.faults[name])) this.#act(name);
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
    try {
      const fallBack = (): void => {
        if (!this.#hasDevice()) this.hear(binding.chord);
      };
      if (this.#shortcuts.register(binding.accelerator, fallBack)) this.#reserved.add(binding);
      else this.faults[binding.name] = 'taken';
    } catch {
      this.faults[binding.name] = 'invalid';
    }
  }

  #release(binding: Binding): void {
    if (this.#reserved.delete(binding)) this.#shortcuts.unregister(binding.accelerator);
  }
}
