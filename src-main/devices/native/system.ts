import type { Diagnosis } from '../../../src-shared/failure';
import type { Point, Rect } from '../../../src-shared/geometry';
import type { Modifier } from '../../../src-shared/keys';
import type { AppWindow, Direction, InstalledApp, MouseButton, PersonInput } from '../../ports/device';
import type { TreeSource } from '../trees/native/part';

/** The handles that `Screen.exclude` was given. Every call carries them, so a new helper needs no telling. */
export type OwnHandles = readonly number[];

/** "OSCR". Every event that OSCAR sends carries it. */
export const OUR_MARK = 0x4f53_4352;

/** The smallest parts of a gesture. Keys have the system's own codes. */
export type Step =
  | { kind: 'move'; point: Point }
  /** `nth` is this press's place in a double or triple click. */
  | { kind: 'button'; button: MouseButton; isDown: boolean; nth: number }
  | { kind: 'wheel'; direction: Direction }
  | { kind: 'key'; code: number; isDown: boolean }
  | { kind: 'text'; text: string };

export interface Stroke {
  code: number;
  /** What the layout needs held for this key to mean that character. */
  holding: Modifier[];
}

/** The clipboard, while it offers a text of ours. */
export interface ClipboardLoan {
  /** Whether some application has asked for the text. It can ask only during `pump`. */
  isTaken(): boolean;
  /** Puts back what was there. False, and it does not, if the person has copied something since. */
  end(): boolean;
}

/** What Windows and macOS each provide. It is called only inside helper processes, where it may block or crash. */
export interface System {
  bounds(): Rect;
  windows(own: OwnHandles): AppWindow[];
  /** As in `Capture`. */
  pixels(rect: Rect, own: OwnHandles): Uint8Array;
  /** Asks for the window to be restored and given the keyboard. */
  raise(window: AppWindow): void;
  /** Asks the window's application to close, never by force. */
  quit(window: AppWindow): void;

  /** The application that input at this point, or else keys, would reach. Fails where it must not or cannot be sent. */
  recipient(point: Point | undefined, own: OwnHandles): string;
  /** The id of the window that has the keyboard, as far as possible once it has handled the keys so far. */
  keyboardHolder(): string;
  /** Whether an input method would compose something else from a `text` step. */
  isComposing(): boolean;
  isAnythingHeld(): boolean;
  doubleClickMs(): number;
  /** For a modifier, a named key or a character, when pressed with these modifiers. */
  strokeOf(key: string, modifiers: readonly Modifier[]): Stroke | undefined;
  /** Everything sent carries `OUR_MARK`, so that `listen` can leave it out. */
  send(steps: readonly Step[]): void;
  lendClipboard(text: string): ClipboardLoan;
  /** Differs after every change of the clipboard, a loan too. Undefined where the system does not say. */
  clipboardChanges(): number | undefined;
  /** `hear` is called during `pump`, for each press of a key with whatever modifiers, and for the pointer. */
  listen(hear: (input: PersonInput) => void): void;
  /** Lets the system call back, for at most about this long. */
  pump(ms: number): void;

  trees(): Promise<TreeSource>;

  apps(): InstalledApp[];
  /** Fails for what would be run rather than shown. */
  handlerOf(target: string): InstalledApp | undefined;
  launch(app: InstalledApp, target?: string): Promise<void>;

  /** With `mayAsk`, the system may show its own prompts for what is missing. */
  diagnose(mayAsk: boolean): Diagnosis[];
}
