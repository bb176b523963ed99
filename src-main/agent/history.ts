import type { Step } from '../../src-shared/action';
import type { CheckResult } from '../../src-shared/plan';
import type { Surroundings } from '../actions/surroundings';
import { nameOf, quote, shorten } from '../grounding/control';
import type { SavedHistory } from './saved-history';

const KEPT = { inputs: 30, looks: 6, failures: 8, dialogs: 12 };

type Moment = { kind: keyof typeof KEPT; text: string } | { kind: 'gap'; count: number };

export function describeStep({ action: { verb, target, text, point } }: Step): string {
  const where = target ? nameOf(target) : point && `at ${point.x},${point.y}`;
  // A click's text is its manner, such as "double" or "ctrl", which in quotes would read as a label.
  if (verb === 'click' && text) return `click ${where} (${text})`;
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
  inputCount = 0;
  private readonly latestInputs: string[] = [];
  private readonly moments: Moment[] = [];
  private lastDialog?: string;

  get saved(): SavedHistory {
    const { userWords, ownWords, inputCount, latestInputs, moments } = this;
    const failures = this.failures.map(({ futileOn: _screen, ...failure }) => failure);
    return { userWords, ownWords, failures, inputCount, latestInputs, moments };
  }

  restore(saved: SavedHistory): void {
    this.userWords.push(...saved.userWords);
    this.ownWords.push(...saved.ownWords);
    this.failures.push(...saved.failures);
    this.inputCount = saved.inputCount;
    this.latestInputs.push(...saved.latestInputs);
    this.moments.push(...saved.moments);
  }

  /** For the input that was on its way when an earlier run was cut off. */
  noteDoubtfulInput(description: string): void {
    const text = `${description} (the run was cut off here: all, part or none of it may have arrived)`;
    this.inputCount++;
    keep(this.latestInputs, text, KEPT.inputs);
    this.note('inputs', text);
  }

  noteInterruption(): void {
    this.note('failures', 'The run was interrupted here, and resumed later.');
  }

  noteInput(step: Step, status: string, { dialog, row }: Surroundings): void {
    this.inputCount++;
    const text = `${describeStep(step)}${row ? ` in the row ${quote(row, 160)}` : ''}${status === 'sent' ? '' : ` (${status})`}`;
    keep(this.latestInputs, text, KEPT.inputs);
    if (!dialog) this.note('inputs', text);
    else if (dialog === this.lastDialog) this.note('inputs', `${text}, in a dialog that said the same`);
    else this.note('dialogs', `${text}, in a dialog that said ${quote(dialog, 400)}`);
    this.lastDialog = dialog;
  }

  noteWords(own: string, inContext = own): void {
    this.ownWords.push(own);
    this.userWords.push(inContext);
  }

  noteLook(text: string): void {
    this.note('looks', shorten(text, 2500));
  }

  /** Only for what OSCAR itself found, never for an error that a script worded. */
  noteTrouble(text: string): void {
    this.note('failures', `An attempt failed: ${shorten(text, 400)}`);
  }

  noteFailure(attempt: FailedAttempt): void {
    keep(this.failures, attempt, KEPT.failures);
  }

  get inputs(): string[] {
    const earlier = this.inputCount - this.latestInputs.length;
    return earlier > 0 ? [`(${earlier} earlier)`, ...this.latestInputs] : this.latestInputs;
  }

  /** Inputs, readings and failures in order. The verifier may rely on it, as it is ours and not the planner's. */
  get timeline(): string[] {
    return this.moments.map((moment) => (moment.kind === 'gap' ? `(${moment.count} left out)` : moment.text));
  }

  /** Each kind has its own room, so that a long loop of inputs does not push out a dialog or a reading. */
  private note(kind: keyof typeof KEPT, text: string): void {
    const { moments } = this;
    if (kind === 'looks' && this.timeline.at(-1) === text) return;
    moments.push({ kind, text });
    if (moments.filter((moment) => moment.kind === kind).length <= KEPT[kind]) return;
    const oldest = moments.findIndex((moment) => moment.kind === kind);
    const [before = 0, after = 0] = [moments[oldest - 1], moments[oldest + 1]].map((one) =>
      one?.kind === 'gap' ? one.count : 0,
    );
    const from = before > 0 ? oldest - 1 : oldest;
    moments.splice(from, oldest - from + (after > 0 ? 2 : 1), { kind: 'gap', count: before + 1 + after });
  }
}

function keep<T>(list: T[], item: T, most: number): void {
  list.push(item);
  if (list.length > most) list.shift();
}
