import type { Risk } from '../../../src-shared/action';
import type { Point } from '../../../src-shared/geometry';
import type { Modifier } from '../../../src-shared/keys';
import type { CheckResult } from '../../../src-shared/plan';
import { ancestors, type Control, controlAt, nameOf } from '../../screen/control';
import type { Gesture } from '../../ports/device';
import type { Args } from '../api';
import type { Target } from '../arguments';
import type { Hands } from '../hands';
import { isTerminal, riskOfActivating, riskOfDropping } from '../risk';
import { reach, type Reached } from './reach';

const LONG_PRESS_MS = 800;
const TOGGLE_TIMEOUT_MS = 3000;
const DEFAULT_NOTCHES = 5;

/** Of the control that was named, and of whatever lies at the point, such as a button in the middle of a row. */
function riskOfClicking({ control, view, point }: Reached): Risk | undefined {
  if (!control || !view) return undefined;
  return riskOfActivating(control) ?? riskOfActivating(controlAt(view, point, control.popup));
}

export async function click(
  hands: Hands,
  [first, { button = 'left', count = 1, holding = [] } = {}]: Args<'click'>,
): Promise<void> {
  const manner = [
    ...holding,
    ...(button === 'left' ? [] : [button]),
    ...(count === 1 ? [] : [count === 2 ? 'double' : 'triple']),
  ].join(' ');
  await hands.step({}, async ({ target = first }) => {
    const reached = await reach(hands, target);
    const { point, control, view } = reached;
    const pastes = button === 'middle' && view !== undefined && isTerminal(view.window, control);
    return {
      action: { verb: 'click', point, text: manner || undefined },
      control,
      view,
      risk: pastes
        ? { kind: 'terminal', because: view.window.app }
        : button === 'right'
          ? undefined
          : riskOfClicking(reached),
      act: async (send) => {
        const reaction = await hands.sendAndSettle(send, { kind: 'click', point, button, count, holding });
        const toggles = control && manner === '' && (control.role === 'checkbox' || control.role === 'switch');
        return toggles ? toggled(hands, control) : reaction;
      },
    };
  });
}

async function toggled({ sight, locator, signal }: Hands, control: Control): Promise<CheckResult> {
  const before = tickOf(control);
  const expected = `The ${nameOf(control)} ${before === 'on' ? 'is off' : before === 'off' ? 'is on' : 'has changed'}.`;
  if (!before) return { status: 'unknown', expected, observed: 'It does not tell whether it is on.', method: 'tree' };
  const outcome = await locator.until(TOGGLE_TIMEOUT_MS, signal, async () => {
    const node = await sight.device.trees.refresh(control.key);
    if (!node) return 'gone';
    return tickOf(node) === before ? undefined : tickOf(node);
  });
  if (outcome === 'gone') return { status: 'unknown', expected, observed: 'It is no longer there.', method: 'tree' };
  return {
    status: outcome ? 'passed' : 'failed',
    expected,
    observed: outcome ? `It is ${outcome}.` : 'It did not change.',
    method: 'tree',
  };
}

function tickOf({ states }: Pick<Control, 'states'>): 'on' | 'off' | 'mixed' | undefined {
  if (states.includes('unreadable')) return undefined;
  return states.includes('checked') || states.includes('pressed') ? 'on' : states.includes('mixed') ? 'mixed' : 'off';
}

/** On a touch screen, a stroke that no pane takes and that stays on a button presses it. */
function mayTap({ sight }: Hands, control: Control | undefined, direction: string | undefined): boolean {
  if (!control || sight.device.platform.blindNotch === undefined) return false;
  const scrollsDown = [control, ...ancestors(control)].some(({ states }) => states.includes('partial'));
  return !scrollsDown || direction === 'left' || direction === 'right';
}

async function pointAt(
  hands: Hands,
  first: Target,
  verb: 'hover' | 'scroll' | 'longPress',
  gestureAt: (point: Point) => Gesture,
  text?: string,
): Promise<void> {
  await hands.step({}, async ({ target = first }) => {
    const reached = await reach(hands, target);
    const { point, control, view } = reached;
    const mayPress = verb === 'longPress' || (verb === 'scroll' && mayTap(hands, control, text));
    const risk = mayPress ? riskOfClicking(reached) : undefined;
    return {
      action: { verb, point, text },
      control,
      view,
      risk,
      act: (send) => hands.sendAndSettle(send, gestureAt(point)),
    };
  });
}

export async function hover(hands: Hands, [target]: Args<'hover'>): Promise<void> {
  await pointAt(hands, target, 'hover', (point) => ({ kind: 'move', point }));
}

export async function scroll(
  hands: Hands,
  [target, direction, amount = DEFAULT_NOTCHES]: Args<'scroll'>,
): Promise<void> {
  await pointAt(
    hands,
    target,
    'scroll',
    (point) => ({ kind: 'scroll', point, direction, amount: Math.round(amount) }),
    direction,
  );
}

export async function longPress(hands: Hands, [target]: Args<'longPress'>): Promise<void> {
  await pointAt(hands, target, 'longPress', (point) => ({ kind: 'hold', point, ms: LONG_PRESS_MS }));
}

export async function drag(
  hands: Hands,
  verb: 'drag' | 'swipe',
  first: Target,
  to: Target,
  holding: Modifier[] = [],
): Promise<void> {
  await hands.step({}, async ({ target = first }) => {
    // Reaching one end may scroll the other away, so the start is looked up last and the end once more.
    await reach(hands, to, { isDestination: true });
    const from = await reach(hands, target);
    const end = await reach(hands, to, { isDestination: true });
    // A drag that ends on the control where it began is a click.
    const risk =
      end.control?.key === from.control?.key ? riskOfClicking(from) : end.control && riskOfDropping(end.control);
    return {
      action: { verb, point: from.point, to: end.point },
      control: from.control,
      view: from.view,
      risk,
      act: (send) =>
        hands.sendAndSettle(send, {
          kind: 'drag',
          from: from.point,
          to: end.point,
          holding,
          isSwipe: verb === 'swipe',
        }),
    };
  });
}
