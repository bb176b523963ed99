import { area } from '../../../src-shared/geometry';
import type { Connection } from './connection';
import { type Hold, readHold } from './keyboard-hold';
import type { OwnWindows } from './own-windows';
import { focusLineage, processOf, readStack } from './queries';
import { listWindows } from './windows';

export interface KeyboardFocus {
  hold: Hold;
  /** The focused window and its ancestors. */
  focus: number[];
}

/** The window that the keys of one gesture are for: the one that is meant, or else the first to have the keyboard. */
export class Recipient {
  #first: KeyboardFocus | undefined;

  constructor(
    private readonly x: Connection,
    private readonly own: OwnWindows,
    private readonly meant: string | undefined,
  ) {}

  /** Undefined once keys would go to another window. */
  async find(): Promise<KeyboardFocus | undefined> {
    const hold = await readHold(this.x);
    const now = { hold, focus: await focusLineage(this.x) };
    const isSame = this.#first ? now.focus.at(-1) === this.#first.focus.at(-1) : await this.#isMeant(now.focus);
    if (!isSame) return undefined;
    // A list of suggestions may have closed since the first look, and taken its grab along.
    if (hold.isGrabbed && (await this.#isGrabForeign(now.focus)) && (await readHold(this.x)).isGrabbed)
      return undefined;
    this.#first ??= now;
    return now;
  }

  async #isMeant(focus: number[]): Promise<boolean> {
    if (this.meant === undefined || focus.includes(Number(this.meant))) return true;
    // The focus may be on one of its popups.
    return (await listWindows(this.x, this.own)).some(({ id, state }) => id === this.meant && state === 'focused');
  }

  /**
   * The server does not say who has grabbed. A program does it for its own popups, and a remote desktop's viewer for as
   * long as it has the focus. A password prompt is a dialog, and keeps its grab wherever the focus goes.
   */
  async #isGrabForeign([window = 0]: number[]): Promise<boolean> {
    const x = this.x;
    const isNew = this.#first?.hold.isGrabbed === false;
    if (!isNew && this.meant === undefined) return false;
    const [stack, ours, pid] = await Promise.all([readStack(x), this.own.toplevels(), processOf(x, window)]);
    const top = stack.findLast(({ id, rect, isPopup }) => isPopup && area(rect) > 1 && !ours.includes(id));
    const isForeign = async (id: number): Promise<boolean> =>
      x.creatorOf(id) !== x.creatorOf(window) && (pid === undefined || pid !== (await processOf(x, id)));
    if (top) return isForeign(top.id);
    if (isNew) return true;
    const dialogs = (await listWindows(x, this.own)).filter(
      ({ kind, state }) => kind === 'dialog' && state === 'shown',
    );
    return (await Promise.all(dialogs.map(({ id }) => isForeign(Number(id))))).includes(true);
  }
}
