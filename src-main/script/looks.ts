import type { Element } from '../../src-shared/elements';
import { type Control, descendants, isEditable, nameOf, type WindowView } from '../screen/control';
import { partsOf } from '../screen/date-parts';
import { Incomplete, type WindowGap } from '../screen/gaps';
import { gapsOf } from '../ports/coverage';
import { VALUE_LIMIT } from '../ports/device';
import type { Args } from './api';
import { isQuery, type Target } from './arguments';
import type { CallContext } from './calls';
import { FIND_TIMEOUT_MS, type Located, type Wish } from './locator';
import { gather, seek, wholeText } from './reading-on';
import type { Found } from './search';

function wishOf({ hands, isChecking }: CallContext, timeout = FIND_TIMEOUT_MS): Wish {
  return { purpose: 'look', timeout: isChecking ? 0 : timeout, readOn: (...what) => seek(hands, ...what) };
}

async function handOut({ hands, secrets }: CallContext, control: Control): Promise<Element> {
  const { sight, locator, signal } = hands;
  const element = sight.ids.elementOf(control);
  locator.search.issue(element.id);
  // A tree has only the beginning of a long text.
  const field = (['value', 'name'] as const).find((one) => (element[one]?.length ?? 0) >= VALUE_LIMIT);
  if (field && control.source === 'tree') element[field] = (await sight.device.trees.passage(control.key, signal)).text;
  return element.value === undefined ? element : { ...element, value: secrets.withoutTyped(element.value) };
}

/**
 * The first match binds the work, and so does a window that is named and waited for. A check binds nothing, nor does a
 * part of a line of pixels, which may be a terminal's echo of this very script.
 */
async function heed(context: CallContext, target: Target, controls: readonly Control[], turns: boolean): Promise<void> {
  const { front, gate } = context.hands;
  const [control] = controls;
  context.onMatch?.(target, controls);
  if (context.isChecking || context.isInspecting || !control || !isQuery(target)) return;
  const isEcho = (control.source === 'pixels' || control.role === 'terminal') && control.name !== target.name;
  if (target.window === undefined ? !front.isBound && !isEcho : turns) await front.bind(control.window, target.window);
  if (turns && control.window.state === 'focused') front.set(control.window, gate.holds);
}

export async function find(context: CallContext, [target, options]: Args<'find'>): Promise<Element> {
  const { locator, signal } = context.hands;
  const { control } = await locator.one(target, wishOf(context, options?.timeout), signal);
  await heed(context, target, [control], true);
  return handOut(context, control);
}

export async function findAll(context: CallContext, [query, options]: Args<'findAll'>): Promise<Element[]> {
  const { locator, signal } = context.hands;
  const controls = await (options?.showing ? locator.showing(query, signal) : gather(context.hands, query));
  await heed(context, query, controls, false);
  return Promise.all(controls.map((control) => handOut(context, control)));
}

export async function exists(context: CallContext, [target, options]: Args<'exists'>): Promise<boolean> {
  const { hands } = context;
  const isThere = ({ controls }: Found): boolean => controls.length > 0;
  const controls = options?.showing
    ? await hands.locator.showing(target, hands.signal)
    : (await seek(hands, target, isThere)).controls;
  await heed(context, target, controls, false);
  return controls.length > 0;
}

export async function waitFor(context: CallContext, [targets, options]: Args<'waitFor'>): Promise<Element | true> {
  const { locator, signal } = context.hands;
  const wish = wishOf(context, options?.timeout);
  if (options?.gone) return locator.waitUntilGone(targets, wish, options.showing ?? false, signal);
  const { target, control } = await locator.waitFor(targets, wish, signal);
  await heed(context, target, [control], true);
  return handOut(context, control);
}

export function read(context: CallContext, [target, options]: Args<'read'>): Promise<string> {
  const { hands, secrets } = context;
  return hands.locator.using(target, wishOf(context), hands.signal, async (located) => {
    const text = await textOf(context, located, options?.showing ?? false);
    await heed(context, target, [located.control], false);
    return isEditable(located.control) ? secrets.withoutTyped(text) : text;
  });
}

async function textOf({ hands }: CallContext, { control, view }: Located, isShowingOnly: boolean): Promise<string> {
  if (control.states.includes('password')) return '';
  if (/^(slider|progressbar)$/.test(control.role) || partsOf(control).length > 0) return control.value ?? '';
  const inside = [control, ...descendants(control)];
  const phrases = inside.filter(({ source }) => source === 'pixels').map(({ name }) => name);
  const unread = control.source === 'pixels' ? [] : unreadPixels(view, inside, isShowingOnly);
  if (unread.length > 0) throw new Incomplete(`all that the ${nameOf(control)} says`, unread);
  const isInTree = control.source === 'tree' && view.absent === undefined && !control.key.startsWith('canvas:');
  const text = !isInTree ? '' : isShowingOnly ? wordsShowing(inside) : await wholeText(hands, control);
  const whole = [text, ...phrases].filter(Boolean).join('\n');
  return whole || (isEditable(control) ? '' : (control.value ?? control.name));
}

function unreadPixels(
  { coverage, window, absent }: WindowView,
  inside: Control[],
  isShowingOnly: boolean,
): WindowGap[] {
  const isPixels = absent !== undefined || inside.some(({ role }) => role === 'canvas');
  return gapsOf(coverage)
    .filter(
      ({ why }) => why === 'frozen' || (isPixels && (why === 'out-of-time' || (why === 'no-tree' && !isShowingOnly))),
    )
    .filter(({ key }) => key === undefined || inside.some((one) => one.key === key))
    .map((gap) => ({ ...gap, window }));
}

/** A line for each height at which something shows, with tabs between what stands side by side. */
function wordsShowing(controls: readonly Control[]): string {
  const leaves = controls.filter(
    (one) => one.source === 'tree' && one.presence !== 'scrolled' && one.children.length === 0,
  );
  const lines: Control[][] = [];
  for (const leaf of leaves.filter(({ value, name }) => value ?? name)) {
    const middle = leaf.bounds.y + leaf.bounds.height / 2;
    const { y = Infinity, height = 0 } = lines.at(-1)?.[0]?.bounds ?? {};
    if (middle >= y && middle < y + height) lines.at(-1)?.push(leaf);
    else lines.push([leaf]);
  }
  return lines.map((line) => line.map(({ value, name }) => value ?? name).join('\t')).join('\n');
}
