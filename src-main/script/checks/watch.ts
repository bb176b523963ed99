import { type Action, effectOf, entersData } from '../../../src-shared/action';
import type { CheckResult } from '../../../src-shared/plan';
import type { Control } from '../../screen/control';
import type { Aim } from '../step';
import { Fixtures } from './fixtures';
import { folded } from './parts';
import type { Finding, Sighting } from './sighting';
import { isInRow, isPlace } from './texts';

/** What is known of the time before the work: the check held, or nobody saw whether it did, or it did not. */
export type Start = 'held' | 'unseen' | 'clear';

/** Each control and file that a check found, with its text. */
type FoundTexts = Map<string, string>;

const REASONS = {
  held: 'It held before the work too, and was not seen to stop holding, so it does not show what the work did.',
  unseen: 'It was not seen whether it held before the work too, so it does not show what the work did.',
};

/** These only move about, and can store nothing. */
export function isPassive(action: Pick<Action, 'verb'>): boolean {
  const { kind, on } = effectOf(action);
  return kind === 'moves' && on === 'window';
}

/** Follows one check through one piece of work, to tell whether the work made it hold. */
export class Watch {
  private isClear: boolean;
  /** What was there before. Missing where that is not known for certain, and then nothing counts as new. */
  private old?: FoundTexts;
  /** What was found after data was entered. It is old once another input follows, which is the one that stores. */
  private interim?: FoundTexts | 'unidentified';
  private wasReversible = false;
  /** At the start it found nothing, as far as it could see, which was all but some rows of a list. */
  private wasClearOutsideRows = false;
  private readonly fixtures = new Fixtures();
  private readonly written = new Set<string>();
  private readonly entered = new Set<string>();

  constructor(private readonly start: Start) {
    this.isClear = start === 'clear';
  }

  /** The check has been seen not to hold, so its holding again is news. */
  get hasStopped(): boolean {
    return this.isClear;
  }

  /** Opening a page can bring an old message back, so the moment before the first data is entered is a start too. */
  get startsAnew(): boolean {
    return this.start !== 'clear' && this.written.size === 0;
  }

  begin(sighting: Sighting): void {
    this.wasClearOutsideRows = sighting.lacksRows;
    if (sighting.holds === undefined) return;
    this.isClear = !sighting.holds;
    this.wasReversible = sighting.doubt === 'reversible';
    this.old = foundIn(sighting.findings);
  }

  see(sighting: Sighting, isAfterData = false): void {
    if (sighting.holds === false) this.isClear = true;
    if (sighting.doubt === 'reversible') this.wasReversible = true;
    if (sighting.holds === false) this.fixtures.lapse();
    if (isAfterData && sighting.holds) this.interim = foundIn(sighting.findings) ?? 'unidentified';
  }

  aimed({ action, control, view }: Aim): void {
    if (action.verb === 'focus' || !view) this.fixtures.leave();
    else if (!isPassive(action)) this.fixtures.see(view);
    if (isPassive(action)) return;
    if (this.interim && !entersData(action)) {
      const isKnown = this.old !== undefined || this.start === 'unseen';
      this.old =
        isKnown && this.interim !== 'unidentified' ? new Map([...(this.old ?? []), ...this.interim]) : undefined;
      this.interim = undefined;
    }
    if (entersData(action)) {
      this.written.add(control?.key ?? '');
      for (const word of wordsOf(action.text ?? '')) this.entered.add(word);
    }
  }

  /** The sighting's result, unless the work may have had no part in it. */
  resultOf(sighting: Sighting): Omit<CheckResult, 'expected'> {
    const { result, holds } = sighting;
    const start = holds ? this.startOf(sighting) : 'clear';
    if (start === 'clear') return result;
    const observed = `${REASONS[start]} ${result.status === 'passed' ? 'It saw: ' : ''}${result.observed}`;
    return { ...result, status: 'unknown', observed, ...(start === 'held' && { alreadyHeld: true }) };
  }

  private startOf(sighting: Sighting): Start {
    const { findings, doubt } = sighting;
    if (this.wasAlwaysThere(sighting)) return 'held';
    if (this.isClear || (this.wasReversible && !doubt) || this.isNew(findings)) return 'clear';
    const isOutsideRows = ({ controls }: Finding): boolean => controls.length > 0 && !controls.some(isInRow);
    if (this.wasClearOutsideRows && findings.length > 0 && findings.every(isOutsideRows)) return 'clear';
    return this.start === 'unseen' ? 'unseen' : 'held';
  }

  private wasAlwaysThere({ isPresence, findings }: Sighting): boolean {
    if (!isPresence || findings.every(isOfPlaces)) return false;
    return findings.every(({ controls }) => controls.length > 0 && controls.every((one) => this.fixtures.has(one)));
  }

  /** A message or a file that was made anew took the place of the old one, however briefly that was gone. */
  private isNew(findings: readonly Finding[]): boolean {
    const isWritten = ({ key }: Control): boolean => this.written.has(key);
    const isMade = ({ controls, file }: Finding): boolean =>
      controls.some(isWritten) ||
      (this.old !== undefined && file !== undefined && !this.old.has(file)) ||
      controls.some((control) => this.isNewControl(control));
    const news = findings.filter((finding) => !isOfPlaces(finding));
    return news.length > 0 ? news.every(isMade) : findings.some(isMade);
  }

  private isNewControl({ key, name, source }: Control): boolean {
    // Text that is read from pixels has no identity.
    if (!this.old || source === 'pixels') return false;
    const before = this.old.get(key);
    if (before === undefined) return true;
    // "Saved Alder" has become "Saved Birch". A number alone may be a clock, or the count of what was refused.
    const [then, now] = [wordsOf(before), wordsOf(name)];
    const added = now.filter((word) => !then.includes(word) && !/^\d+$/.test(word));
    return (
      added.length > 0 && added.every((word) => this.entered.has(word)) && then.some((word) => !now.includes(word))
    );
  }
}

function isOfPlaces({ controls }: Finding): boolean {
  return controls.length > 0 && controls.every(isPlace);
}

function wordsOf(text: string): string[] {
  return folded(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

function foundIn(findings: readonly Finding[]): FoundTexts | undefined {
  if (findings.some(({ controls, file }) => controls.length === 0 && file === undefined)) return undefined;
  return new Map(
    findings.flatMap(({ controls, file }): [string, string][] =>
      file === undefined ? controls.map(({ key, name }) => [key, name]) : [[file, '']],
    ),
  );
}
