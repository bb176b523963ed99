import type { Status, Unit } from '../../ports/journal';
import type { Work } from './work';

/** One loop's work on one record. */
export interface Item extends Unit {
  readonly kind: 'item';
  work: Work;
  /** Digests of its content and of its key, so that a rewritten script which changes one of the two still finds it. */
  data: string[];
  /** A digest of the check that it was last given, and whether that held before the work ran. */
  check?: string;
  alreadyHeld?: boolean;
  /** The subtask that came to it last, and whether that is finished. */
  subtaskId?: number;
  isClosed?: boolean;
  /** The screen on which it broke. */
  brokeOn?: string;
}

/** What `each` sees of the run's journal: the items that the subtask in hand may be doing again. */
export interface ItemJournal {
  /** Those that have been begun on this data, whatever their work, oldest first. */
  on(data: readonly string[]): Item[];
  /** Also for an item that keeps its status, and has got more data. */
  mark(item: Item, status: Status): void;
  /** For a loop that was rewritten. */
  handOver(from: Work, to: Work): void;
}
