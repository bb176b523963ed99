import { Failure } from '../../../src-shared/failure';
import { centre, type Point, type Rect } from '../../../src-shared/geometry';
import { clock } from '../../base/clock';
import {
  type Control,
  isEditable,
  isSheetCell,
  nameOf,
  openPopupOf,
  rowOf,
  windowAt,
  type WindowView,
} from '../../screen/control';
import { isPoint, isQuery, type Target } from '../arguments';
import type { Aim, Hands, Send } from '../hands';
import { FIND_TIMEOUT_MS, type Located, type Wish } from '../locator';
import { seek } from '../reading-on';
import type { Found } from '../search';
import { key, toKeyboard } from './gestures';
import { leafTo } from './leafing';
import { hitOf, isStill, losesClickToPopup } from './readiness';
import { isOutOfPointersReach, type Turn, turnTowards } from './scrolling';
import { goToCell } from './sheet';

const MAX_TURNS = 60;
const ASIDE_PX = 14;
/** How long something that is no control may lie on a target before it is taken for the target's own dressing. */
const DRESSING_MS = 600;

/** Without a control it is a point where there is no window. */
export interface Reached {
  point: Point;
  control?: Control;
  view?: WindowView;
}

interface Manner {
  /** Within a step, what the way there takes is sent with this. Otherwise each such input is a step of its own. */
  send?: Send;
  purpose?: Wish['purpose'];
  /** The end of a drag, which does not move the work there. */
  isDestination?: boolean;
}

/** Finds the target and makes it ready for input, which binds the work to its application. */
export async function reach(hands: Hands, target: Target, manner: Manner = {}): Promise<Reached> {
  const reached = await approach(hands, target, manner);
  const { view } = reached;
  if (view && !manner.isDestination) await hands.front.bind(view.window, isQuery(target) ? target.window : undefined);
  return reached;
}

async function approach(hands: Hands, target: Target, manner: Manner): Promise<Reached> {
  const { sight, front, locator, signal } = hands;
  if (typeof target === 'object' && isPoint(target)) {
    const { controls, views } = await locator.search.once(target, 'showing', signal);
    const [view] = views;
    if (view) front.refuseStranger(view.window, target, await sight.stack());
    return { point: target, control: controls[0], view };
  }
  if (typeof target === 'object' && !manner.send) await leafTo(hands, target);
  // On a phone, leafing has been through the screen already, and a form scrolls as a whole. Only a list's rows are rivals.
  const isBlind = sight.device.platform.blindNotch !== undefined;
  const isSettled = ({ controls }: Found): boolean => isBlind && !controls.some(rowOf);
  const readOn: Wish['readOn'] = manner.send
    ? undefined
    : (one, isEnough) => seek(hands, one, (found) => isSettled(found) || isEnough(found));
  const wish = { purpose: manner.purpose ?? 'point', timeout: FIND_TIMEOUT_MS, readOn };
  return locator.using(target, wish, signal, (located) => bringIntoView(hands, located, manner));
}

/** Raises the control's window, scrolls to it and waits for it to stand still. */
export function bringIntoView(hands: Hands, start: Located, manner: Manner = {}): Promise<Required<Reached>> {
  return new Approach(hands, start, manner).finish();
}

/** A second click on the same spot has to wait until it cannot make a double click. One a little aside need not. */
function pointOn({ role }: Control, visible: Rect, lastClick: Point | undefined): Point {
  const { x, y } = centre(visible);
  const isRepeat = role === 'button' && visible.width >= 3 * ASIDE_PX && lastClick?.x === x && lastClick.y === y;
  return { x: isRepeat ? x - ASIDE_PX : x, y };
}

/** The way to one control, and what has been tried on it. */
class Approach {
  private readonly tried = new Set<'raising' | 'revealing' | 'dismissing'>();
  private readonly turns: Turn[] = [];
  private deadline = clock.now() + FIND_TIMEOUT_MS;
  private doubtedSince?: number;
  /** Why it cannot be used yet. */
  private trouble = 'keeps moving';

  constructor(
    private readonly hands: Hands,
    private located: Located,
    private readonly manner: Manner,
  ) {}

  async finish(): Promise<Required<Reached>> {
    const { locator, gate, signal } = this.hands;
    while (clock.now() < this.deadline) {
      const point = await this.advance();
      if (point) return { point, ...this.located };
      const beforeHold = clock.now();
      await gate.safePoint();
      this.deadline += clock.now() - beforeHold;
      const found = await locator.search.again(this.located.control, signal);
      const [[control], [view]] = [found.controls, found.views];
      if (!control || !view) {
        const message = `The ${nameOf(this.located.control)} went away before it could be used.`;
        throw new Failure('script', 'element-gone', message, '');
      }
      this.located = { control, view };
    }
    throw new Failure('script', 'not-found', `The ${nameOf(this.located.control)} ${this.trouble}.`, '');
  }

  private async advance(): Promise<Point | undefined> {
    const { control, view } = this.located;
    const { visible, bounds, presence } = control;
    if (isOutOfPointersReach(control))
      throw new Failure('script', 'not-found', `The ${nameOf(control)} is in a long list.`, 'Pick it with choose().');
    // A field is given the keyboard without a click, so it may move, or lie under another field's suggestions.
    const needsNoClick = this.manner.purpose === 'type' && isEditable(control) && !isSheetCell(control);
    if (needsNoClick && presence !== 'scrolled' && view.window.state === 'focused' && openPopupOf(view) !== 'menu')
      return centre(visible ?? bounds);
    if (losesClickToPopup(control, view) && this.isFirst('dismissing')) return this.dismiss();
    // A row of which only an edge shows may lie under its list's header.
    const isEdge = visible && bounds.height < 80 && visible.height < bounds.height / 2 && this.turns.length < 2;
    if (visible && !isEdge) return this.confirm(pointOn(control, visible, this.hands.locator.lastClick));
    if (presence === 'covered' || view.window.state === 'hidden') await this.uncover();
    else if (!(await this.scroll())) {
      if (visible) return this.confirm(centre(visible));
      this.deadline = 0;
    }
    return undefined;
  }

  private async confirm(point: Point): Promise<Point | undefined> {
    const { sight, signal } = this.hands;
    const { control, view } = this.located;
    const began = clock.now();
    this.trouble = 'keeps moving';
    const hit = await hitOf(this.hands, control, view, point);
    if (!(await isStill(this.hands, control))) return (this.doubtedSince = undefined);
    if (hit.kind === 'itself') return point;
    this.doubtedSince ??= began;
    const isSure = began - this.doubtedSince > DRESSING_MS;
    if (hit.kind === 'other') {
      this.trouble = `is covered by ${hit.control ? `the ${nameOf(hit.control)}` : 'something else'}. If you can see that it is on top, click its point`;
      // It may lie under something that is pinned to the page.
      if (this.turns.length < 2 && this.doubtedSince < began && (await this.turnWheel())) return undefined;
    }
    if (isSure && !hit.control) return point;
    await sight.activity.changeSince(began, 100, signal);
    return undefined;
  }

  private async uncover(): Promise<void> {
    const { sight, locator, signal } = this.hands;
    const { control, view } = this.located;
    const began = clock.now();
    const stack = await sight.stack();
    const top = windowAt(stack, centre(control.bounds));
    this.trouble = `is covered by ${locator.explainer.cover(top, view, stack)}`;
    if (top?.kind === 'popup' && top.owner === view.window.id && !control.popup && this.isFirst('dismissing'))
      await this.dismiss();
    else if (this.isFirst('raising')) await sight.device.screen.activate(view.window.id, signal);
    else await sight.activity.changeSince(began, 250, signal);
  }

  /** Escape closes a menu or a list. Anything else is taken for a tooltip, which goes when the pointer does. */
  private async dismiss(): Promise<undefined> {
    const { hands } = this;
    const { view } = this.located;
    const point = { x: view.window.bounds.x + 1, y: view.window.bounds.y + 1 };
    if (openPopupOf(view))
      await this.input({ verb: 'press', text: 'escape' }, (send) =>
        hands.sendAndSettle(toKeyboard(hands, send), key('escape')),
      );
    else await this.input({ verb: 'hover', point }, (send) => hands.sendAndSettle(send, { kind: 'move', point }));
  }

  /** False when nothing more can be done. */
  private async scroll(): Promise<boolean> {
    const { hands } = this;
    const { sight, signal } = hands;
    const { control, view } = this.located;
    const began = clock.now();
    this.trouble = 'could not be scrolled into view';
    if (view.window.state !== 'focused' && this.isFirst('raising')) {
      await sight.device.screen.activate(view.window.id, signal);
      return true;
    }
    if (!this.isFirst('revealing')) return this.turns.length < MAX_TURNS && this.turnWheel();
    if (isSheetCell(control)) {
      await this.input({ verb: 'scroll', text: control.name }, (send) => goToCell(hands, send, control, view));
    } else if (await sight.device.trees.reveal(control.key)) {
      await sight.activity.changeSince(began, 500, signal);
      await sight.activity.settle(60, 600, signal);
    }
    return true;
  }

  private async turnWheel(): Promise<boolean> {
    const { sight, signal } = this.hands;
    const turn = turnTowards(this.located.control, this.located.view, this.turns.at(-1));
    if (!turn) return false;
    this.turns.push(turn);
    const { gesture, pane } = turn;
    let moved = false;
    const act = async (send: Send): Promise<undefined> => {
      moved = (await this.hands.sendAndSettle(send, gesture)).status === 'passed';
      // Scrolling glides on after the wheel has stopped.
      await sight.activity.settle(100, 1000, signal);
    };
    await this.input({ verb: 'scroll', point: gesture.point, text: gesture.direction }, act, pane);
    return moved;
  }

  private async input(action: Aim['action'], act: Aim['act'], control?: Control): Promise<void> {
    const { send } = this.manner;
    if (send) await act(send);
    else await this.hands.step({}, () => Promise.resolve({ action, control, view: this.located.view, act }));
    this.deadline = clock.now() + FIND_TIMEOUT_MS;
  }

  private isFirst(means: 'raising' | 'revealing' | 'dismissing'): boolean {
    return !this.tried.has(means) && Boolean(this.tried.add(means));
  }
}
