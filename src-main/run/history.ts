import type { Step } from '../../src-shared/action';
import type { Journal } from './journal';
import type { Ledger } from './ledger';
import { describeDeed } from './ledger/wording';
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

type FailedAttempt = SavedHistory['failures'][number];

/** What has happened in a run: at a bounded size for a planner that starts afresh, and whole in the verifier's ledger. */
export class History {
  /** Everything the user has said since the instruction. */
  readonly userWords: string[] = [];
  /** Only what they wrote themselves, without the planner's words that it answers. */
  readonly ownWords: string[] = [];
  readonly failures: FailedAttempt[] = [];
  /** What the planner has not been told yet. */
  readonly news: string[] = [];

  constructor(
    readonly ledger: Ledger,
    private readonly journal: Journal,
  ) {}

  get saved(): SavedHistory {
    const { userWords, ownWords, failures, ledger } = this;
    const { inputCount } = this.journal;
    return { userWords, ownWords, failures, inputCount, latestInputs: this.latestInputs(), ledger: ledger.saved };
  }

  get inputs(): string[] {
    const latest = this.latestInputs();
    const earlier = this.journal.inputCount - latest.length;
    return earlier > 0 ? [`(${earlier} earlier)`, ...latest] : latest;
  }

  restore(saved: SavedHistory): void {
    const { journal } = this;
    this.userWords.push(...saved.userWords);
    this.ownWords.push(...saved.ownWords);
    this.failures.push(...saved.failures);
    for (const label of saved.latestInputs) journal.addInput({ kind: 'input', label, subtaskId: 0, status: 'entered' });
    journal.inputCount = saved.inputCount;
    this.ledger.restore(saved.ledger);
  }

  latestInputs(most = KEPT.inputs): string[] {
    return most > 0 ? this.journal.inputs.slice(-most).map(({ label }) => label) : [];
  }

  noteWords(own: string, inContext = own): void {
    this.ownWords.push(own);
    this.userWords.push(inContext);
  }

  /** Changes what a model is yet to be told of errors. */
  reword(change: (text: string) => string): void {
    this.news.splice(0, Infinity, ...this.news.map(change));
    for (const attempt of this.failures)
      attempt.result = { ...attempt.result, observed: change(attempt.result.observed) };
    for (const entry of this.ledger.of('trouble')) entry.text = change(entry.text);
  }

  noteFailure(attempt: FailedAttempt): void {
    this.failures.push(attempt);
    if (this.failures.length > KEPT.failures) this.failures.shift();
  }
}
