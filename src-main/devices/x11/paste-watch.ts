import { clock } from '../../base/clock';
import { Progress } from '../../base/progress';
import type { Connection } from './connection';
import { caughtUp } from './ping';
import { focusLineage, quirksOf } from './queries';
import { NON_EMPTY } from './redraws';

const FETCH_MS = 8000;
const FINISH_MS = 5000;
/** How long the application must have left the clipboard alone: at least, and when it shows no change. */
const QUIET_MS = { least: 15, unseen: 400 };

/** `diverted`: another window took the keyboard first, and got no text. */
export type PasteResult = 'pasted' | 'ignored' | 'diverted';

/**
 * Tells when an application has finished pasting, which no event does. The first fetch is too early: Chromium asks some
 * fifteen times and drops the paste if the owner changes meanwhile, and GTK 4 lets later keys overtake the text.
 */
export class PasteWatch {
  readonly #damage: number;
  readonly #stopListening: () => void;
  readonly #ended = new AbortController();
  #isFetched = false;
  #isDiverted = false;
  #isRedrawn = false;
  #lastRequest: number | undefined;
  #longestGap = 0;
  #requests = 0;
  /** Which request fetched the text, unless several did. */
  #onlyFetch = Infinity;

  /** `focus` is the focused window and its ancestors. */
  constructor(
    private readonly x: Connection,
    private readonly focus: number[],
  ) {
    this.#damage = x.client.AllocID();
    x.extensions.damage?.Create(this.#damage, focus.at(-1) ?? x.root, NON_EMPTY);
    this.#stopListening = x.onEvent((event) => {
      if (event.name === 'DamageNotify' && event.damage === this.#damage) this.#isRedrawn = true;
    });
  }

  get isFetched(): boolean {
    return this.#isFetched;
  }

  /** Whether it may have the text now. Until that is fetched, another of its windows may take the keyboard and the paste. */
  async allows(): Promise<boolean> {
    if (this.#isFetched || this.#isDiverted) return !this.#isDiverted;
    const x = this.x;
    const [now, [meant = 0]] = [await focusLineage(x), this.focus];
    const [holder] = now;
    if (holder !== undefined && now.at(-1) !== this.focus.at(-1) && x.creatorOf(holder) === x.creatorOf(meant))
      this.#isDiverted = true;
    return !this.#isDiverted;
  }

  /** Call it for each request of the application that has been answered. */
  note(gotText: boolean): void {
    this.#requests++;
    if (gotText) this.#onlyFetch = this.#isFetched ? Infinity : this.#requests;
    const now = clock.now();
    if (this.#isFetched) this.#longestGap = Math.max(this.#longestGap, now - (this.#lastRequest ?? now));
    this.#lastRequest = now;
    this.#isFetched ||= gotText;
    this.#isRedrawn = false;
    this.x.extensions.damage?.Subtract(this.#damage, 0, 0);
  }

  /** Call it once the keys are sent. */
  async finished(): Promise<PasteResult> {
    const { signal } = this.#ended;
    const start = clock.now();
    await Progress.within(FETCH_MS, signal).until(async () => this.#isFetched || this.#isDiverted);
    if (!this.#isFetched) return this.#isDiverted ? 'diverted' : 'ignored';
    const delay = clock.now() - start;
    const { lookAhead } = await quirksOf(this.x, this.focus[0]);
    const isOver = async (): Promise<boolean> => {
      // On a busy machine everything takes longer, the pauses between requests too.
      const quiet = Math.min(QUIET_MS.unseen, Math.max(QUIET_MS.least, delay, 3 * this.#longestGap));
      const last = this.#lastRequest ?? start;
      if (clock.now() - last < (this.#isRedrawn ? quiet : QUIET_MS.unseen)) return false;
      if (lookAhead && this.#onlyFetch <= lookAhead.requests && clock.now() - last < lookAhead.ms) return false;
      await caughtUp(this.x, this.focus, 0);
      return last === this.#lastRequest;
    };
    await Progress.within(FINISH_MS, signal).until(isOver);
    return 'pasted';
  }

  end(): void {
    this.#ended.abort();
    this.#stopListening();
    this.x.extensions.damage?.Destroy(this.#damage);
    this.x.client.ReleaseID(this.#damage);
  }
}
