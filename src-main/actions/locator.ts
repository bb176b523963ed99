import { Failure, hasCode } from '../../src-shared/failure';
import type { Point } from '../../src-shared/geometry';
import { pause } from '../grounding/activity';
import { type Control, isEditable, isOperable, nameOf, quote, type WindowView } from '../grounding/control';
import type { Sight } from '../grounding/sight';
import { isPoint, type Target } from './arguments';
import { Explainer } from './explainer';
import type { Overseer } from './overseer';
import { PageChanges } from './page-changes';
import type { Depth, Found, Search } from './search';

export const FIND_TIMEOUT_MS = 10_000;
/** Some changes are announced by no event. */
const POLL_MS = 250;
/** Between two looks the application gets as long as the last one took, up to this. */
const BREATH_MS = 15;
/** Reading what is scrolled away is slow, so while waiting it is done only this often. */
const DEEP_EVERY_MS = 1500;
/** How long after an input a doubtful match waits for a better one. */
const DOUBT_MS = 600;
const ELSEWHERE_MS = 5000;
/** How often a query is looked up again when its element goes while it is being used. */
export const LOOKUPS = 3;

export interface Located {
  control: Control;
  view: WindowView;
}

export interface Wish {
  /** What it is for, which decides between a field and the label of the same name. */
  purpose: 'look' | 'point' | 'type' | 'choose';
  timeout: number;
}

/** For `catch`: true when an element has gone. Any other error is thrown on. */
export function isGone(error: unknown): true {
  if (hasCode(error, 'element-gone')) return true;
  throw error;
}

/** Waits for targets. */
export class Locator {
  /** When the last input was sent. */
  lastInput = -Infinity;
  lastClick?: Point;
  readonly explainer: Explainer;
  readonly pageChanges = new PageChanges();
  /** The last target of an input, and the control that it meant. */
  private used?: { target: string; key: string };

  constructor(
    private readonly sight: Sight,
    readonly search: Search,
    private readonly overseer: Overseer,
  ) {
    this.explainer = new Explainer(sight, search);
  }

  /**
   * Tries again whenever something changes, until `attempt` gives a value or time runs out. A hold costs no time, and
   * an application that is too busy to answer gets as long as a query does.
   */
  async until<T>(
    timeout: number,
    signal: AbortSignal,
    attempt: (isThorough: boolean, isLast: boolean) => Promise<T | undefined>,
  ): Promise<T | undefined> {
    let start = performance.now();
    let nextDeep = start + POLL_MS;
    for (;;) {
      const began = performance.now();
      const isLast = began >= start + timeout;
      const isThorough = isLast || began >= nextDeep;
      try {
        const result = await attempt(isThorough, isLast);
        if (result !== undefined || isLast) return result;
      } catch (error) {
        if (!hasCode(error, 'app-frozen') || began >= start + Math.max(timeout, FIND_TIMEOUT_MS)) throw error;
      }
      if (isThorough) nextDeep = performance.now() + DEEP_EVERY_MS;
      await pause(Math.min(BREATH_MS, performance.now() - began), signal);
      const left = Math.max(0, start + timeout - performance.now());
      await this.sight.activity.changeSince(began, Math.min(POLL_MS, left), signal);
      const beforeHold = performance.now();
      await this.overseer.checkpoint();
      start += performance.now() - beforeHold;
    }
  }

  /** The one control that the target means. For input it is also enabled, and nothing stands in its way. */
  async one(target: Target, { purpose, timeout }: Wish, signal: AbortSignal): Promise<Located> {
    const isFixed = typeof target === 'number' || isPoint(target);
    const written = JSON.stringify(target);
    let trouble: (() => Failure | Promise<Failure>) | undefined;
    const located = await this.until(timeout, signal, async (isThorough, isLast) => {
      let found = await this.search.once(target, isThorough ? 'if-inexact' : 'showing', signal);
      const isEarly = !isLast && performance.now() - this.lastInput < DOUBT_MS;
      // A name in another application is more likely chance than what the last input is about to bring up.
      const isHasty = found.isElsewhere && !isLast && performance.now() - this.lastInput < ELSEWHERE_MS;
      if (found.doubtful && (isEarly || isHasty) && purpose !== 'look') return undefined;
      if (found.doubtful && !isThorough) found = await this.search.once(target, 'if-inexact', signal);
      // Between two pages only the browser's own controls are there, and its address may well hold a field's name.
      const isBetweenPages = found.doubtful && found.views.some((one) => this.pageChanges.isUnderWay(one));
      if (isBetweenPages && !isLast && purpose !== 'look') return undefined;
      const candidates = narrowed(found, purpose);
      const [control] = candidates;
      const view = found.views.find(({ window }) => window.id === control?.window.id);
      const frozen = purpose === 'look' ? undefined : found.views.find(({ absent }) => absent === 'frozen');
      // What a busy application still shows may be about to change, and a mark of its tree cannot be looked up.
      if (frozen && (isFixed ? !control : frozen === view || !control)) {
        trouble = () => notAnswering(frozen);
        return undefined;
      }
      if (!control || !view) {
        trouble = () => this.explainer.missing(target, found.views);
        if (isFixed) throw await trouble();
        return undefined;
      }
      if (purpose === 'look' && candidates.length === 1) return { control, view };
      // After a click on "Save as", "Save" means a button that is still to come.
      const isSpent = (one: Control): boolean => one.key === this.used?.key && written !== this.used.target;
      if (found.doubtful && !isLast && purpose === 'point' && candidates.some(isSpent)) return undefined;
      if (candidates.length > 1) {
        if (isEarly) return undefined;
        throw this.explainer.ambiguous(target, candidates);
      }
      trouble = await this.obstacle(control, signal);
      if (trouble) return undefined;
      this.used = { target: written, key: control.key };
      return { control, view };
    });
    if (located) return located;
    throw await (trouble?.() ?? this.explainer.missing(target, []));
  }

  /** Finds the target and uses it. A page that reloads takes its elements along, so a query is then looked up again. */
  async using<T>(target: Target, wish: Wish, signal: AbortSignal, use: (located: Located) => Promise<T>): Promise<T> {
    for (let lookups = 1; ; lookups++) {
      try {
        return await use(await this.one(target, wish, signal));
      } catch (error) {
        if (!hasCode(error, 'element-gone')) throw error;
        if (lookups === LOOKUPS) throw new Failure('script', 'not-found', error.problem.message, '');
      }
    }
  }

  async all(target: Target, depth: Depth, signal: AbortSignal): Promise<Control[]> {
    return (await this.search.once(target, depth, signal)).controls;
  }

  /** Waits for the first of the targets to be there and enabled, or with `gone` for all of them to have gone. */
  async waitFor(
    targets: Target[],
    gone: boolean,
    timeout: number,
    signal: AbortSignal,
  ): Promise<{ target: Target; control: Control } | undefined> {
    let last: Found[] = [];
    const result = await this.until(timeout, signal, async (isThorough) => {
      last = [];
      for (const target of targets) {
        const found = await this.search.once(target, gone || isThorough ? 'if-missing' : 'showing', signal);
        const control = found.controls.find(({ states }) => !states.includes('disabled'));
        if (control && !gone) return { match: { target, control } };
        last.push(found);
      }
      // An application that does not answer lists nothing, though it is all still there.
      const isEmpty = ({ controls, views }: Found): boolean =>
        controls.length === 0 && views.every(({ absent }) => absent !== 'frozen');
      return gone && last.every(isEmpty) ? { match: undefined } : undefined;
    });
    if (result) return result.match;
    const [there] = last.flatMap(({ controls }) => controls);
    const views = last[0]?.views ?? [];
    const frozen = views.find(({ absent }) => absent === 'frozen');
    if (there)
      throw new Failure('script', 'not-found', `The ${nameOf(there)} is still ${gone ? 'there' : 'disabled'}.`, '');
    if (frozen) throw notAnswering(frozen);
    const [first = {}, ...others] = targets;
    const { message, remedy } = (await this.explainer.missing(first, views)).problem;
    const rest = others.map((other) => ` Nor does ${this.search.describe(other)}.`);
    throw new Failure('script', 'not-found', message + rest.join(''), remedy);
  }

  private async obstacle(control: Control, signal: AbortSignal): Promise<(() => Promise<Failure>) | undefined> {
    const because = (why: string, remedy?: () => Promise<string>) => async (): Promise<Failure> =>
      new Failure('script', 'not-found', `The ${nameOf(control)} ${why}.`, (await remedy?.()) ?? '');
    const dialog = (await this.sight.stack()).find(
      ({ modal, owner, state }) => modal && owner === control.window.id && state !== 'hidden',
    );
    if (dialog)
      return because(
        'is behind a dialog',
        async () => `${await this.explainer.dialog(dialog, signal)} Deal with it first.`,
      );
    if (this.pageChanges.affects(control))
      return because('is on a page that is being left, and the next is still loading');
    return control.states.includes('disabled') ? because('is disabled') : undefined;
  }
}

export function notAnswering({ window }: WindowView): Failure {
  const remedy = 'Wait for it with waitFor and a long timeout, or click a point.';
  return new Failure('script', 'not-found', `The window ${quote(window.title)} does not answer.`, remedy);
}

/** Leaves out the matches that a person would not mean, given another. */
export function narrowed(
  { controls, distances }: Pick<Found, 'controls' | 'distances'>,
  purpose: Wish['purpose'],
): Control[] {
  const distance = (control: Control): number => distances?.[controls.indexOf(control)] ?? 0;
  const preferences: ((control: Control, among: Control[]) => boolean)[] = [
    (control) => purpose === 'type' && isEditable(control),
    ({ role }) => purpose === 'choose' && /^(combobox|listbox|list|tree|table|tablist|slider|spinbutton)$/.test(role),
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
