import type { Role } from '../../../src-shared/elements';
import { Failure } from '../../../src-shared/failure';
import type { Point } from '../../../src-shared/geometry';
import type { CheckResult } from '../../../src-shared/plan';
import { ancestors, type Control, descendants, nameOf, quote, type WindowView } from '../../grounding/control';
import { bestNamed, normalise } from '../../grounding/query';
import type { Args } from '../api';
import type { Hands, Send } from '../hands';
import { FIND_TIMEOUT_MS, type Located } from '../locator';
import { riskOfActivating } from '../risk';
import { riskOfWords } from '../risk-words';
import { key } from './keyboard';
import { leftClick } from './pointer';
import { bringIntoView, reach } from './reach';

const OPEN_TIMEOUT_MS = 4000;
const MENU_ITEMS = new Set<Role>(['menuitem', 'menuitemcheckbox', 'menuitemradio']);
const OPTIONS = new Set<Role>([...MENU_ITEMS, 'option', 'listitem', 'treeitem', 'cell', 'tab', 'radio']);

/** Waits for the item of this name among those that `itemsOf` picks from the window. */
async function itemNamed(
  { sight, locator, signal }: Hands,
  windowId: string,
  name: string,
  itemsOf: (view: WindowView) => Control[],
  timeout: number,
): Promise<Located> {
  let items: Control[] = [];
  let fitting: Control[] = [];
  const located = await locator.until(timeout, signal, async (isThorough) => {
    const view = await sight.viewOf(windowId, { extent: isThorough ? 'all' : 'showing' }, signal);
    items = view ? itemsOf(view) : [];
    const { found, exact } = bestNamed(items, name, (item) => item.name);
    fitting = found;
    const control = found.find(({ popup }) => popup) ?? found[0];
    // Until the whole list was read, the exact name may be further down.
    const isSure = exact || (isThorough && new Set(found.map((item) => item.name)).size === 1);
    return view && control && isSure && !control.states.includes('disabled') ? { control, view } : undefined;
  });
  if (located) return located;
  const names = (controls: Control[]): string =>
    [...new Set(controls.filter((item) => item.name).map((item) => quote(item.name)))].slice(0, 40).join(', ');
  if (fitting.length === 1) throw new Failure('script', 'not-found', `The item ${names(fitting)} is disabled.`, '');
  if (fitting.length > 1)
    throw new Failure(
      'script',
      'ambiguous',
      `${quote(name)} fits several items: ${names(fitting)}.`,
      'Give the whole name.',
    );
  throw new Failure(
    'script',
    'not-found',
    `There is no item ${quote(name)}.`,
    items.length > 0 ? `There are: ${names(items)}.` : 'No menu or list is showing.',
  );
}

/** An open menu holds the keyboard and hides what is beneath it, so a failure must not leave one behind. */
async function closingPopupsOnFailure<T>(hands: Hands, send: Send, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const isOurs = error instanceof Failure && error.problem.kind === 'script' && error.problem.code !== 'interrupted';
    for (let depth = 0; isOurs && depth < 4; depth++) {
      if (!(await hands.sight.stack()).some(({ kind }) => kind === 'popup')) break;
      await hands.sendAndSettle(send, key('escape'));
    }
    throw error;
  }
}

/** The gate judged the name as it was written, which may be only a harmless part of a risky one. */
function refuseUnjudged(item: Control, written: string): void {
  if (riskOfActivating(item) && !riskOfWords(written)) {
    throw new Failure(
      'script',
      'ambiguous',
      `${quote(written)} is only part of ${quote(item.name)}, which is risky.`,
      'Give the whole name.',
    );
  }
}

export async function menu(hands: Hands, written: Args<'menu'>): Promise<void> {
  const { front, overseer, signal } = hands;
  await hands.step({}, async ({ text }) => {
    const path = text === undefined ? written : text.split(' > ');
    const [first = '', ...rest] = path;
    const isItem = ({ role, source }: Control): boolean => MENU_ITEMS.has(role) || source === 'pixels';
    const window = await front.keyboard(overseer.holds, signal);
    const top = await bringIntoView(
      hands,
      await itemNamed(hands, window.id, first, (view) => view.controls.filter(isItem), FIND_TIMEOUT_MS),
    );
    return {
      action: { verb: 'menu', point: top.point, text: path.join(' > ') },
      control: top.control,
      view: top.view,
      risk: riskOfWords(rest.at(-1) ?? top.control.name),
      act: (send) =>
        closingPopupsOnFailure(hands, send, async () => {
          let item = top;
          for (const [index, name] of rest.entries()) {
            await hands.sendAndSettle(send, leftClick(item.point));
            const opener = item.control;
            const itemsOf = (view: WindowView): Control[] => {
              const showing = view.controls.filter((control) => isItem(control) && control.key !== opener.key);
              const own = showing.filter((control) => ancestors(control).some((outer) => outer.key === opener.key));
              return own.length > 0
                ? own
                : showing.filter(({ popup }) => popup !== opener.popup && popup !== undefined);
            };
            item = await bringIntoView(hands, await itemNamed(hands, window.id, name, itemsOf, OPEN_TIMEOUT_MS), send);
            if (index === rest.length - 1) refuseUnjudged(item.control, name);
          }
          return hands.sendAndSettle(send, leftClick(item.point));
        }),
    };
  });
}

export async function choose(hands: Hands, [first, wanted]: Args<'choose'>): Promise<void> {
  await hands.step({}, async ({ target = first, text: option = wanted }) => {
    const { control, view, point } = await reach(hands, target);
    if (!control || !view) throw new Failure('script', 'not-found', 'There is no window at that point.', '');
    const isRange = control.role === 'slider' || control.role === 'spinbutton';
    if (isRange && !Number.isFinite(Number(option)))
      throw new Failure('script', 'bad-arguments', `The ${nameOf(control)} takes a number.`, '');
    return {
      action: { verb: 'choose', point, text: option },
      control,
      view,
      risk: riskOfActivating(control) ?? (isRange || control.role === 'tablist' ? undefined : riskOfWords(option)),
      act: (send) =>
        isRange
          ? setRange(hands, control, Number(option))
          : closingPopupsOnFailure(hands, send, () => pick(hands, send, control, point, option)),
    };
  });
}

async function setRange({ sight, locator, signal }: Hands, control: Control, value: number): Promise<CheckResult> {
  await sight.device.trees.setValue(control.key, value);
  let shown: string | undefined;
  const arrived = await locator.until(OPEN_TIMEOUT_MS, signal, async () => {
    shown = (await sight.device.trees.refresh(control.key))?.value;
    return Math.abs(parseFloat(shown ?? '') - value) < 1e-4 || undefined;
  });
  return {
    status: arrived ? 'passed' : 'failed',
    expected: `The ${nameOf(control)} is at ${value}.`,
    observed: `It is at ${shown}.`,
    method: 'tree',
  };
}

async function pick(hands: Hands, send: Send, holder: Control, point: Point, option: string): Promise<CheckResult> {
  const { locator, signal } = hands;
  const drops = holder.role === 'combobox' || holder.role === 'button' || holder.source === 'pixels';
  if (drops && !holder.states.includes('expanded')) {
    // The arrow is at the end, and an editable one opens nowhere else.
    const { visible } = holder;
    const arrow =
      visible && holder.role === 'combobox'
        ? { x: visible.x + visible.width - Math.min(12, visible.width >> 1), y: point.y }
        : point;
    await hands.sendAndSettle(send, leftClick(arrow));
  }
  const optionsOf = (view: WindowView): Control[] => {
    const now = view.controls.find((control) => control.key === holder.key);
    const isOption = ({ role, source }: Control): boolean => OPTIONS.has(role) || source === 'pixels';
    const popped = drops ? view.controls.filter((control) => control.popup !== undefined && isOption(control)) : [];
    const own = now ? descendants(now).filter(isOption) : [];
    // A page's own widget may put its list anywhere.
    return (
      [popped, own].find((list) => list.length > 0) ?? view.controls.filter(({ role }) => drops && role === 'option')
    );
  };
  const item = await bringIntoView(
    hands,
    await itemNamed(hands, holder.window.id, option, optionsOf, OPEN_TIMEOUT_MS),
    send,
  );
  refuseUnjudged(item.control, option);
  const reaction = await hands.sendAndSettle(send, leftClick(item.point));
  if (holder.role !== 'combobox') return reaction;

  let shown: string | undefined;
  const arrived = await locator.until(OPEN_TIMEOUT_MS, signal, async () => {
    const node = await hands.sight.device.trees.refresh(holder.key);
    shown = node?.value;
    return shown === undefined || normalise(shown) === normalise(item.control.name) || undefined;
  });
  if (shown === undefined) return reaction;
  return {
    status: arrived ? 'passed' : 'failed',
    expected: `The ${nameOf(holder)} shows ${quote(item.control.name)}.`,
    observed: `It shows ${quote(shown)}.`,
    method: 'tree',
  };
}
