import { Failure } from '../../src-shared/failure';
import { type Control, isEditable, isOperable, nameOf, quote, rowOf, type WindowView } from '../grounding/control';
import { listed } from '../grounding/listing';
import { normalise } from '../grounding/query';
import type { Sight } from '../grounding/sight';
import { isPoint, type Target } from './arguments';
import type { Overseer } from './overseer';
import type { Depth, Found, Search } from './search';
import { pause } from '../grounding/activity';

export const FIND_TIMEOUT_MS = 10_000;
/** Some changes are announced by no event. */
const POLL_MS = 250;
const BREATH_MS = 15;
/** Reading what is scrolled away is slow, so while waiting it is done only this often. */
const DEEP_EVERY_MS = 1500;
/** How long after an input a doubtful match waits for a better one. */
const DOUBT_MS = 600;
const MAX_CANDIDATES = 12;

export interface Located {
  control: Control;
  view: WindowView;
}

export interface Wish {
  /** What it is for, which decides between a field and the label of the same name. */
  purpose: 'look' | 'point' | 'type';
  timeout: number;
}

/** Waits for targets, and explains why when one does not come. */
export class Locator {
  /** When the last input was sent. */
  lastInput = -Infinity;

  constructor(
    private readonly sight: Sight,
    readonly search: Search,
    private readonly overseer: Overseer,
  ) {}

  /** Tries again whenever something changes, until `attempt` gives a value or time runs out. A hold costs no time. */
  async until<T>(
    timeout: number,
    signal: AbortSignal,
    attempt: (isThorough: boolean) => Promise<T | undefined>,
  ): Promise<T | undefined> {
    let deadline = performance.now() + timeout;
    let nextDeep = performance.now() + POLL_MS;
    for (;;) {
      const began = performance.now();
      const isLast = began >= deadline;
      const isThorough = isLast || began >= nextDeep;
      const result = await attempt(isThorough);
      if (result !== undefined || isLast) return result;
      if (isThorough) nextDeep = performance.now() + DEEP_EVERY_MS;
      await pause(BREATH_MS, signal);
      await this.sight.activity.changeSince(
        began,
        Math.min(POLL_MS, Math.max(0, deadline - performance.now())),
        signal,
      );
      const beforeHold = performance.now();
      await this.overseer.checkpoint();
      deadline += performance.now() - beforeHold;
    }
  }

  /** The one control that the target means. For input it is also enabled, and under no modal dialog. */
  async one(target: Target, { purpose, timeout }: Wish, signal: AbortSignal): Promise<Located> {
    let trouble: Failure | undefined;
    const located = await this.until(timeout, signal, async (isThorough) => {
      let found = await this.search.once(target, isThorough ? 'if-inexact' : 'showing', signal);
      const isEarly = timeout > 0 && performance.now() - this.lastInput < DOUBT_MS;
      if (found.doubtful && !isThorough) {
        if (isEarly && purpose !== 'look') return undefined;
        found = await this.search.once(target, 'if-inexact', signal);
      }
      const candidates = narrowed(found, purpose);
      const [control] = candidates;
      const view = found.views.find(({ window }) => window.id === control?.window.id);
      if (!control || !view) {
        trouble = await this.missing(target, found);
        if (typeof target === 'number' || isPoint(target)) throw trouble;
        return undefined;
      }
      if (candidates.length > 1) {
        trouble = this.ambiguous(target, candidates);
        if (isEarly) return undefined;
        throw trouble;
      }
      trouble = purpose === 'look' ? undefined : await this.obstacle(control);
      return trouble ? undefined : { control, view };
    });
    if (located) return located;
    throw trouble ?? (await this.missing(target, { controls: [], views: [], doubtful: false }));
  }

  async all(target: Target, depth: Depth, signal: AbortSignal): Promise<Control[]> {
    return (await this.search.once(target, depth, signal)).controls;
  }

  async waitFor(target: Target, gone: boolean, timeout: number, signal: AbortSignal): Promise<Control | undefined> {
    let last: Found = { controls: [], views: [], doubtful: false };
    const result = await this.until(timeout, signal, async (isThorough) => {
      last = await this.search.once(target, gone || isThorough ? 'if-missing' : 'showing', signal);
      const control = last.controls.find(({ states }) => !states.includes('disabled'));
      return (gone ? last.controls.length === 0 : control) ? { control } : undefined;
    });
    if (result) return result.control;
    const [there] = last.controls;
    if (!there) throw await this.missing(target, last);
    throw new Failure('script', 'not-found', `The ${nameOf(there)} is still ${gone ? 'there' : 'disabled'}.`, '');
  }

  private async obstacle(control: Control): Promise<Failure | undefined> {
    const dialog = (await this.sight.stack()).find(
      ({ modal, owner, state }) => modal && owner === control.window.id && state !== 'hidden',
    );
    if (dialog)
      return new Failure(
        'script',
        'not-found',
        `The dialog ${quote(dialog.title)} is in the way of the ${nameOf(control)}.`,
        'Deal with the dialog first.',
      );
    return control.states.includes('disabled')
      ? new Failure('script', 'not-found', `The ${nameOf(control)} is disabled.`, '')
      : undefined;
  }

  private async missing(target: Target, { views }: Found): Promise<Failure> {
    const wanted = this.search.describe(target);
    if (typeof target === 'number')
      return new Failure(
        'script',
        'not-found',
        `The ${wanted} is gone or has changed.`,
        'Use a query, or an id from the latest list.',
      );
    if (isPoint(target)) return new Failure('script', 'not-found', `There is no window at ${wanted}.`, '');
    if (views.length === 0) {
      const titles = this.sight.allowed(await this.sight.stack()).map(({ title }) => quote(title));
      return new Failure(
        'script',
        'not-found',
        `Nothing fits ${wanted}.`,
        titles.length > 0 ? `The open windows are ${titles.join(', ')}.` : 'No window is open.',
      );
    }
    const words = normalise(target.name ?? '')
      .split(' ')
      .filter(Boolean);
    const likeness = ({ role, name }: Control): number =>
      (role === target.role ? 1 : 0) + 2 * words.filter((word) => name.toLowerCase().includes(word)).length;
    const similar = views
      .flatMap(listed)
      .filter((control) => control.name && likeness(control) > 0)
      .sort((a, b) => likeness(b) - likeness(a));
    const where = views.map(({ window }) => quote(window.title)).join(', ');
    const names = [...new Set(similar.map(nameOf))].slice(0, 8);
    return new Failure(
      'script',
      'not-found',
      `Nothing fits ${wanted} in ${where}.`,
      names.length > 0 ? `The most similar: ${names.join(', ')}.` : '',
    );
  }

  private ambiguous(target: Target, candidates: readonly Control[]): Failure {
    const lines = candidates.slice(0, MAX_CANDIDATES).map((control) => {
      const id = this.sight.ids.idOf(control);
      const row = rowOf(control)?.name;
      this.search.issue(id);
      return `[${id}] ${nameOf(control)}${row ? ` in the row ${quote(row)}` : ''}`;
    });
    const more = candidates.length > MAX_CANDIDATES ? ', and more' : '';
    return new Failure(
      'script',
      'ambiguous',
      `${this.search.describe(target)} fits ${candidates.length} elements: ${lines.join(', ')}${more}.`,
      'Add a role, near or nth, or use the id.',
    );
  }
}

/** Leaves out the matches that a person would not mean, given another. */
function narrowed({ controls, distances }: Found, purpose: Wish['purpose']): Control[] {
  const distance = (control: Control): number => distances?.[controls.indexOf(control)] ?? 0;
  const preferences: ((control: Control, among: Control[]) => boolean)[] = [
    (control) => purpose === 'type' && isEditable(control),
    isOperable,
    (control, [nearest = control]) => distance(control) - distance(nearest) < 0.5,
    (control, [topmost]) => control.window.id === topmost?.window.id,
    (control) => control.popup !== undefined,
    (control) => control.presence !== 'covered',
    (control) => purpose !== 'look' && !control.states.includes('disabled'),
  ];
  return preferences.reduce((among, prefers) => {
    const preferred = among.filter((control) => prefers(control, among));
    return preferred.length > 0 ? preferred : among;
  }, controls);
}
