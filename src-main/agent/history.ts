import type { Step } from '../../src-shared/action';
import type { CheckResult } from '../../src-shared/plan';
import { nameOf, quote, shorten } from '../grounding/control';

const KEPT = { inputs: 30, looks: 6, failures: 8 };

export function describeStep({ action: { verb, target, text, point } }: Step): string {
  const where = target ? nameOf(target) : point && `at ${point.x},${point.y}`;
  return [
    verb,
    text !== undefined && quote(text),
    verb !== 'menu' && where && (text === undefined ? where : `on ${where}`),
  ]
    .filter(Boolean)
    .join(' ');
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

/** What has happened in a run, kept at a bounded size, for any model that starts afresh. */
export class History {
  /** Everything the user has said since the instruction. */
  readonly userWords: string[] = [];
  /** Only what they wrote themselves, without the planner's words that it answers. */
  readonly ownWords: string[] = [];
  readonly failures: FailedAttempt[] = [];
  /** What scripts saw. The verifier may rely on it, as it is ours and not the planner's. */
  readonly looks: string[] = [];
  inputCount = 0;
  private readonly latestInputs: string[] = [];

  noteInput(step: Step, status: string): void {
    this.inputCount++;
    keep(this.latestInputs, `${describeStep(step)}${status === 'sent' ? '' : ` (${status})`}`, KEPT.inputs);
  }

  noteWords(own: string, inContext = own): void {
    this.ownWords.push(own);
    this.userWords.push(inContext);
  }

  noteLook(text: string): void {
    keep(this.looks, shorten(text, 2500), KEPT.looks);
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
