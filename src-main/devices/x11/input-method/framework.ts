import type { Session } from '../../freedesktop/session';

/** All that it takes to find a framework. */
export type Buses = Pick<Session, 'bus' | 'ibus' | 'display'>;

/** A running input method framework, such as IBus. */
export interface Framework {
  /** Its first process and its bus. Keys pass through those and their children, also while it composes nothing. */
  pids: (number | undefined)[];
  /** Whether it would make something else of keys, as Pinyin does. */
  isComposing(): Promise<boolean>;
  /** Lets keys through as they are. Gives the way to put it back as it was. */
  setAside(): Promise<() => Promise<void>>;
  /** It keeps its state for each window, and changes only that of the one with the keyboard. */
  isPerWindow: boolean;
  close(): void;
}
