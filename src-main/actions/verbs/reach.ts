import { Failure } from '../../../src-shared/failure';
import { centre, type Point, type Rect, sameRect } from '../../../src-shared/geometry';
import { pause } from '../../grounding/activity';
import { ancestors, type Control, nameOf, type WindowView } from '../../grounding/control';
import type { Direction, Gesture } from '../../ports/device';
import { isPoint, type Target } from '../arguments';
import type { Hands, Send } from '../hands';
import { FIND_TIMEOUT_MS, type Located, type Wish } from '../locator';

/** A control that has the same bounds this much later is not moving. */
const STILL_MS = 34;
const MAX_TURNS = 60;
const PIXELS_PER_NOTCH = 120;

/** Without a control it is a point where there is no window. */
export interface Reached {
  point: Point;
  control?: Control;
  view?: WindowView;
}

export async function reach(hands: Hands, target: Target, purpose: Wish['purpose'] = 'point'): Promise<Reached> {
  if (typeof target === 'object' && isPoint(target)) {
    const { controls, views } = await hands.locator.search.once(target, 'showing', hands.signal);
    return { point: target, control: controls[0], view: views[0] };
  }
  return bringIntoView(hands, await hands.locator.one(target, { purpose, timeout: FIND_TIMEOUT_MS }, hands.signal));
}

/**
 * Raises the control's window, scrolls to it and waits for it to stand still. Within a step, `send` turns the wheel
 * where the toolkit will not scroll by itself; otherwise each turn is a step of its own.
 */
export async function bringIntoView(hands: Hands, start: Located, send?: Send): Promise<Required<Reached>> {
  const { sight, locator, signal } = hands;
  let { control, view } = start;
  let raised = false;
  let askedToolkit = false;
  let turns = 0;
  let deadline = performance.now() + FIND_TIMEOUT_MS;
  while (performance.now() < deadline) {
    const began = performance.now();
    if (control.visible && !isMostlyHidden(control, askedToolkit)) {
      if (await isStill(hands, control)) return { point: centre(control.visible), control, view };
    } else if (control.presence === 'covered' || (view.window.state === 'hidden' && !raised)) {
      if (!raised) await sight.device.screen.activate(view.window.id, signal);
      else await sight.activity.changeSince(began, 250, signal);
      raised = true;
    } else if (!askedToolkit) {
      askedToolkit = true;
      if (await sight.device.trees.reveal(control.key)) await sight.activity.changeSince(began, 500, signal);
      await sight.activity.settle(60, 600, signal);
    } else {
      if (turns++ >= MAX_TURNS || !(await turnWheel(hands, control, view, send))) break;
      deadline = performance.now() + FIND_TIMEOUT_MS;
    }
    await hands.overseer.checkpoint();
    const found = await locator.search.again(control, signal);
    if (!found.controls[0] || !found.views[0])
      throw new Failure('script', 'not-found', `The ${nameOf(control)} went away before it could be used.`, '');
    control = found.controls[0];
    view = found.views[0];
  }
  const why = {
    visible: 'keeps moving',
    covered: 'is covered by a menu, a dialog or another window',
    scrolled: 'could not be scrolled into view',
  };
  throw new Failure('script', 'not-found', `The ${nameOf(control)} ${why[control.presence]}.`, '');
}

/** A row of which only an edge shows may lie under its list's header. */
function isMostlyHidden({ visible, bounds }: Control, askedToolkit: boolean): boolean {
  return !askedToolkit && visible !== undefined && bounds.height < 80 && visible.height < bounds.height / 2;
}

const lastSeen = new WeakMap<Hands['sight'], Map<string, Rect>>();

async function isStill({ sight, signal }: Hands, control: Control): Promise<boolean> {
  if (control.source === 'pixels' || !control.parent) return true;
  const seen = lastSeen.get(sight) ?? new Map<string, Rect>();
  lastSeen.set(sight, seen);
  // By name, so that a form that reloads for each record is known to stand where it stood.
  const name = `${control.window.id} ${nameOf(control)}`;
  const before = seen.get(name);
  if (!before || !sameRect(before, control.bounds)) await pause(STILL_MS, signal);
  const now = await sight.device.trees.refresh(control.key);
  if (!now || !sameRect(now.bounds, control.bounds)) return false;
  if (seen.size > 1000) seen.clear();
  seen.set(name, now.bounds);
  return true;
}

async function turnWheel(hands: Hands, control: Control, view: WindowView, send: Send | undefined): Promise<boolean> {
  const holders = ancestors(control).filter(({ visible }) => visible);
  const pane = holders.find(({ states }) => states.includes('scrollable')) ?? holders[0];
  if (!pane?.visible) return false;
  const { direction, pixels } = wayTo(control, pane.visible, view);
  const point = centre(pane.visible);
  const gesture: Gesture = {
    kind: 'scroll',
    point,
    direction,
    amount: Math.min(30, Math.ceil(pixels / PIXELS_PER_NOTCH)),
  };
  let moved = false;
  const act = async (by: Send): Promise<undefined> => {
    moved = (await hands.sendAndSettle(by, gesture)).status === 'passed';
  };
  if (send) await act(send);
  else
    await hands.step({}, () =>
      Promise.resolve({ action: { verb: 'scroll', point, text: direction }, control: pane, view, act }),
    );
  return moved;
}

/** Some toolkits give no bounds for what is scrolled away; then its place in the reading order tells the way. */
function wayTo(control: Control, pane: Rect, view: WindowView): { direction: Direction; pixels: number } {
  const { bounds } = control;
  if (bounds.width <= 0 || bounds.height <= 0) {
    const peers = view.controls.filter(
      ({ role, parent }) => role === control.role && parent?.role === control.parent?.role,
    );
    const isAfter = peers.indexOf(control) > peers.findIndex(({ visible }) => visible);
    return { direction: isAfter ? 'down' : 'up', pixels: pane.height };
  }
  const { x, y } = centre(bounds);
  const middle = centre(pane);
  if (y < pane.y || y >= pane.y + pane.height)
    return { direction: y < middle.y ? 'up' : 'down', pixels: Math.abs(y - middle.y) };
  return { direction: x < middle.x ? 'left' : 'right', pixels: Math.abs(x - middle.x) };
}
