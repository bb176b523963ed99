import type { Role } from '../../../src-shared/elements';
import { Failure } from '../../../src-shared/failure';
import type { Point } from '../../../src-shared/geometry';
import type { CheckResult } from '../../../src-shared/plan';
import { type Control, descendants, isMenuItem, nameOf, pageOf, quote, type WindowView } from '../../screen/control';
import type { Args } from '../api';
import type { Hands, Send } from '../hands';
import type { Located } from '../locator';
import { riskOfActivating } from '../risk';
import { riskOfWords } from '../risk-words';
import { enter } from './field';
import { key, leftClick, toKeyboard } from './gestures';
import { closingOnFailure, itemNamed, OPEN_TIMEOUT_MS, pickByKeys, refuseUnjudged } from './items';
import { isPartial, leafThrough } from './leafing';
import { type Fit, itemsCalled, showsOption } from './option-names';
import { bringIntoView, reach, type Reached } from './reach';
import { isOutOfPointersReach } from './scrolling';

const OPTIONS = new Set<Role>(['option', 'listitem', 'treeitem', 'cell', 'tab', 'radio']);
const UNFOLD_MS = 600;

export async function choose(hands: Hands, [first, wanted, options]: Args<'choose'>): Promise<void> {
  const fit = options?.partial ? 'partial' : 'whole';
  await hands.step({}, async ({ target = first, text: option = wanted }) => {
    const { control, view, point } = await reach(hands, target, { purpose: 'choose' });
    if (!control || !view) throw new Failure('script', 'not-found', 'There is no window at that point.', '');
    const isRange = control.role === 'slider' || control.role === 'spinbutton';
    if (isRange && (option.trim() === '' || !Number.isFinite(Number(option))))
      throw new Failure('script', 'bad-arguments', `The ${nameOf(control)} takes a number.`, '');
    const reached = { control, view, point };
    return {
      action: { verb: 'choose', point, text: option },
      control,
      view,
      risk: riskOfActivating(control) ?? (isRange || control.role === 'tablist' ? undefined : riskOfWords(option)),
      act: (send) =>
        isRange
          ? setRange(hands, send, reached, Number(option))
          : closingOnFailure(hands, send, view.window.id, () => pick(hands, send, reached, option, fit)),
    };
  });
}

async function setRange(hands: Hands, send: Send, reached: Required<Reached>, value: number): Promise<CheckResult> {
  const { control, view } = reached;
  // A page is not told of a number that is set without keys.
  if (control.role === 'spinbutton' && pageOf(control))
    return enter(hands, send, String(value), { view, control, aim: () => Promise.resolve(reached) }, true);
  await hands.sight.device.trees.setValue(control.key, value);
  const { shown, arrived } = await valueOnce(hands, control, (now) => Math.abs(parseFloat(now ?? '') - value) < 1e-4);
  return {
    status: arrived ? 'passed' : 'failed',
    expected: `The ${nameOf(control)} is at ${value}.`,
    observed: `It is at ${shown}.`,
    method: 'tree',
  };
}

async function valueOnce(
  { sight, locator, signal }: Hands,
  control: Control,
  isRight: (value: string | undefined) => boolean,
): Promise<{ shown?: string; arrived: boolean }> {
  let shown: string | undefined;
  const arrived = await locator.until(OPEN_TIMEOUT_MS, signal, async () => {
    shown = (await sight.device.trees.refresh(control.key))?.value;
    return isRight(shown) || undefined;
  });
  return { shown, arrived: arrived === true };
}

function drops({ role, source }: Control): boolean {
  return role === 'combobox' || role === 'button' || source === 'pixels';
}

function optionsOf(holder: Control, view: WindowView): Control[] {
  const now = view.controls.find((control) => control.key === holder.key);
  const isOption = (one: Control): boolean => OPTIONS.has(one.role) || isMenuItem(one) || one.source === 'pixels';
  const own = now ? descendants(now).filter(isOption) : [];
  if (!drops(holder)) return own;
  const popped = view.controls.filter((control) => control.popup !== undefined && isOption(control));
  // A page's own widget may put its list anywhere.
  const loose = pageOf(holder) ? view.controls.filter((one) => one.role === 'option' || isMenuItem(one)) : [];
  return [popped, own].find((list) => list.length > 0) ?? loose;
}

/** The arrow is at the end, and an editable combo box opens nowhere else. */
function arrowOf({ visible, role }: Control, middle: Point): Point {
  if (!visible || role !== 'combobox') return middle;
  return { x: visible.x + visible.width - Math.min(12, visible.width >> 1), y: middle.y };
}

async function pick(
  hands: Hands,
  send: Send,
  reached: Required<Reached>,
  option: string,
  fit: Fit,
): Promise<CheckResult> {
  const { control: holder, point } = reached;
  const isOpen = holder.states.includes('expanded');
  const shows = (name: string, shown: string, arrived: boolean): CheckResult => ({
    status: arrived ? 'passed' : 'failed',
    expected: `The ${nameOf(holder)} shows ${quote(hands.sight.redactor.text(name))}.`,
    observed: `It shows ${quote(hands.sight.redactor.text(shown))}.`,
    method: 'tree',
  });
  const isPlainCombo = holder.role === 'combobox' && !holder.states.includes('editable');
  if (isPlainCombo && !isOpen && holder.value === option) return shows(option, option, true);
  if (drops(holder) && !isOpen) await hands.sendAndSettle(send, leftClick(arrowOf(holder, point)));

  const isTree = descendants(holder).some(({ states }) => states.includes('collapsed') || states.includes('expanded'));
  const path = isTree && !drops(holder) ? option.split(' > ') : [option];
  const partial = drops(holder) || isTree ? undefined : [holder, ...descendants(holder)].find(isPartial);
  if (partial)
    await leafThrough(hands, send, partial, option, (rows) => itemsCalled(rows, option, 'whole').found.length > 0);
  let branch: Control | undefined;
  const itemOf = async (name: string): Promise<Located> => {
    // Toolkits list what a branch holds either inside it or after it.
    const itemsOf = (view: WindowView): Control[] => {
      const all = optionsOf(holder, view);
      return all.slice(all.findIndex((one) => one.key === branch?.key) + 1);
    };
    const item = await itemNamed(hands, holder.window.id, { name, fit }, itemsOf);
    refuseUnjudged(item.control, name);
    return item;
  };
  for (const name of path.slice(0, -1))
    branch = await unfold(hands, send, await bringIntoView(hands, await itemOf(name), { send }));
  const located = await itemOf(path.at(-1) ?? option);
  const item = located.control;
  const reaction = isOutOfPointersReach(item)
    ? await pickByKeys(hands, send, item)
    : await hands.sendAndSettle(send, leftClick((await bringIntoView(hands, located, { send })).point));
  const others = optionsOf(holder, located.view).filter(({ name }) => name !== item.name);
  if (!drops(holder)) return (await selection(hands, item, others)) ?? reaction;
  if (holder.role !== 'combobox') return reaction;

  const isChosen = (now?: string): boolean => now === undefined || showsOption(now, holder.value ?? '', item, others);
  const { shown, arrived } = await valueOnce(hands, holder, isChosen);
  return shown === undefined ? reaction : shows(item.name, shown, arrived);
}

function isMarked({ states }: Pick<Control, 'states'>): boolean {
  return states.includes('selected') || states.includes('checked');
}

/** Whether the item of a list, a tree or a row of tabs is now the chosen one. Nothing where they do not tell. */
async function selection(hands: Hands, item: Control, others: Control[]): Promise<CheckResult | undefined> {
  const { sight, locator, signal } = hands;
  if (item.source === 'pixels') return undefined;
  const stateOf = async ({ key: own, name }: Control): Promise<'marked' | 'unmarked' | 'gone'> => {
    const node = await sight.device.trees.refresh(own);
    // A list that leads on to another may reuse its rows.
    if (!node || (node.name !== '' && node.name !== name)) return 'gone';
    return isMarked(node) ? 'marked' : 'unmarked';
  };
  const earlier = others.find(isMarked);
  const outcome = await locator.until(earlier ? OPEN_TIMEOUT_MS : 0, signal, async () => {
    const state = await stateOf(item);
    if (state !== 'unmarked') return state;
    return earlier && (await stateOf(earlier)) === 'marked' ? undefined : 'untold';
  });
  const expected = `The ${nameOf(item)} is selected.`;
  if (outcome === 'marked') return { status: 'passed', expected, observed: 'It is.', method: 'tree' };
  // A row with a tick box, or a branch, may be clicked without being selected.
  const mustMove = /^(tab|option|radio)$/.test(item.role);
  if (outcome || !earlier) return undefined;
  const observed = `The ${nameOf(earlier)} still is.`;
  return { status: mustMove ? 'failed' : 'unknown', expected, observed, method: 'tree' };
}

async function unfold(hands: Hands, send: Send, { control, point }: Required<Reached>): Promise<Control> {
  const { sight, locator, signal } = hands;
  if (control.states.includes('expanded')) return control;
  const isOpen = async (): Promise<true | undefined> =>
    (await sight.device.trees.refresh(control.key))?.states.includes('expanded') || undefined;
  await hands.sendAndSettle(send, leftClick(point));
  for (const chord of pageOf(control) ? ['right'] : ['+', 'right']) {
    if (await locator.until(chord === 'right' ? UNFOLD_MS : 0, signal, isOpen)) break;
    await hands.sendAndSettle(toKeyboard(hands, send), key(chord));
  }
  return control;
}
