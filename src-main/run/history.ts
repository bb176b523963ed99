import type { Step } from '../../src-shared/action';
import type { CheckResult } from '../../src-shared/plan';
import type { Surroundings } from '../script/surroundings';
import { quote } from '../screen/control';
import type { Ledger } from './ledger';
import { describeDeed, describeEntry } from './ledger/wording';
import type { SavedHistory } from './saved-history';

const KEPT = { inputs: 30, failures: 8 };

export function describeStep({ action }: Step): string {
  return describeDeed(action);
}

/** The first few and the last few of a long list. */
export function abridged(lines: readonly string[], most: number): string[] {
  if (lines.length <= most) return [...lines];
  const head = Math.floor(most / 3);
  return [...lines.slice(0, head), `(${lines.length - most} more)`, ...lines.slice(head - most)];
}

export interface FailedAttempt {
  subtaskId: number;
  goal: string;
  code: string;
  result: CheckResult;
  /** The fingerprint of the screen that the code started on, when running it there again could only do the same. */
  futileOn?: string;
}

/** What has happened in a run: at a bounded size for a planner that starts afresh, and whole in the verifier's ledger. */
export class History {
  /** Everything the user has said since the instruction. */
  readonly userWords: string[] = [];
  /** Only what they wrote themselves, without the planner's words that it answers. */
  readonly ownWords: string[] = [];
  readonly failures: FailedAttempt[] = [];
  inputCount = 0;
  private readonly latestInputs: string[] = [];

  constructor(readonly ledger: Ledger) {}

  get saved(): SavedHistory {
    const { userWords, ownWords, inputCount, latestInputs, ledger } = this;
    const failures = this.failures.map(({ futileOn: _screen, ...failure }) => failure);
    return { userWords, ownWords, failures, inputCount, latestInputs, ledger: ledger.saved };
  }

  restore(saved: SavedHistory): void {
    this.userWords.push(...saved.userWords);
    this.ownWords.push(...saved.ownWords);
    this.failures.push(...saved.failures);
    this.inputCount = saved.inputCount;
    this.latestInputs.push(...saved.latestInputs);
    this.ledger.restore(saved.ledger);
  }

  /** For the input that was on its way when an earlier run was cut off. */
  noteDoubtfulInput(description: string): void {
    const entry = { kind: 'cut-off', text: description } as const;
    this.inputCount++;
    keep(this.latestInputs, describeEntry(entry) ?? '', KEPT.inputs);
    this.ledger.add(entry);
  }

  noteInterruption(): void {
    this.ledger.add({ kind: 'resumed' });
  }

  noteInput(step: Step, status: string, { row }: Surroundings): void {
    this.inputCount++;
    const text = `${describeStep(step)}${row ? ` in the row ${quote(row, 160)}` : ''}${status === 'sent' ? '' : ` (${status})`}`;
    keep(this.latestInputs, text, KEPT.inputs);
  }

  noteWords(own: string, inContext = own): void {
    this.ownWords.push(own);
    this.userWords.push(inContext);
  }

  noteLook(text: string): void {
    this.ledger.add({ kind: 'reading', text });
  }

  /** Only for what OSCAR itself found, never for an error that a script worded. */
  noteTrouble(text: string): void {
    this.ledger.add({ kind: 'trouble', text });
  }

  noteFailure(attempt: FailedAttempt): void {
    keep(this.failures, attempt, KEPT.failures);
  }

  get inputs(): string[] {
    const earlier = this.inputCount - this.latestInputs.length;
    return earlier > 0 ? [`(${earlier} earlier)`, ...this.latestInputs] : this.latestInputs;
  }
}

function keep<T>(list: T[], item: T, most: number): void {
  list.push(item);
  if (list.length > most) list.shift();
}
