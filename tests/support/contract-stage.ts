import type { AppWindow, Device } from '../../src-main/ports/device';
import type { Point } from '../../src-shared/geometry';

export type Answer<T> = T | Promise<T>;

/** Found in the tree by its name. Where there is no tree, `at` says where it is. */
export interface Part {
  name?: string;
  at?(window: AppWindow): Point;
}

/** A device with an application's window open on it. Every answer comes from the application, not from the device. */
export interface Stage {
  device: Device;
  isWindow(window: AppWindow): boolean;
  /** Empty at first. Without a name, it is the window's first text box. `text` gives line ends as `\n`. */
  field: Part & { text(): Answer<string> };
  button?: Part & { clicks(): Answer<number> };
  /** A patch of one colour that does nothing when pressed. */
  swatch?: {
    at(window: AppWindow): Point;
    rgb: [number, number, number];
    /** How often the pointer has gone down and come up on it. */
    presses?(): Answer<{ down: number; up: number }>;
    /** The direction of each scroll over it. */
    scrolls?(): Answer<string[]>;
  };
  /** Opens another window in front, and says how to tell it. */
  openOther?(): Answer<(window: AppWindow) => boolean>;
  /** An installed application, by the name that a person would use, and how to tell its window. */
  app?: { name: string; isWindow(window: AppWindow): boolean };
  /** `ctrl+a` unless given. */
  selectAll?: string;
  /** Closes the device too. */
  stop(): Promise<void>;
}

/**
 * What a stage can leave out. Any other ability that it does not provide fails the suite.
 *
 * - `tree`: trees are read. `button`, `swatch`, `presses`, `scrolls`, `other`, `app`: the stage has that member.
 * - `lines`: the field takes several lines. `chords`: a modifier with a key.
 * - `unicode`: any text can be typed. Without it, text must still arrive exactly or be refused before any is typed.
 * - `redraws`: `onRedraw` reports.
 */
export type Ability =
  'tree' | 'button' | 'swatch' | 'presses' | 'scrolls' | 'other' | 'app' | 'lines' | 'chords' | 'unicode' | 'redraws';
