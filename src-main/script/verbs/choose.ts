import { z } from 'zod';
import type { Role } from '../../../src-shared/elements';
import { scriptFailure } from '../../../src-shared/failure';
import type { Point } from '../../../src-shared/geometry';
import type { CheckResult } from '../../../src-shared/plan';
import { type Control, descendants, isMenuItem, nameOf, pageOf, quote, type WindowView } from '../../screen/control';
import type { VerbContext } from '../context';
import { isSearching } from '../effects/forms';
import { enter } from '../input/field';
import { key, leftClick, sendAndSettle, toKeyboard } from '../input/gestures';
import { isPartial, scrollToRow } from '../input/list-search';
import { type Fit, itemsCalled, showsOption } from '../input/option-names';
import { closingOnFailure, itemNamed, OPEN_TIMEOUT_MS, pickByKeys, refuseUnjudged } from '../input/popup-items';
import { bringIntoView, reach, type Reached } from '../input/reach';
import { byTree } from '../input/read-back';
import { isOutOfPointersReach } from '../input/scrolling';
import type { Located } from '../locator';
import { riskOfActivating } from '../risk';
import { riskOfWords } from '../risk-words';
import type { Send } from '../step';
import { defineVerb, target, text } from '../verb';

const OPTIONS = new Set<Role>(['option', 'listitem', 'treeitem', 'cell', 'tab', 'radio']);
const UNFOLD_MS = 600;

export default defineVerb({
  name: 'choose',
  signature: '(target: Target, option: string | number, options?: { partial?: boolean }): void',
  doc: "Picks an option of a combo box, list or tab list by its whole name in any letter case, with `partial` by a part of it, or sets a slider to a number. It opens a closed box itself, and if nothing fits its error lists the options. In a tree, 'Fruit > Pear' unfolds the way.",
  effects: [{ kind: 'changes', on: 'field' }],
  targets: 1,
  args: z.tuple([target, text, z.strictObject({ partial: z.boolean().optional() }).optional()]),
  async run(context, [first, wanted, options]) {
    const fit = options?.partial ? 'partial' : 'whole';
    await context.step(async ({ target = first, text: option = wanted }) => {
      const { control, view, point } = await reach(context, target, { purpose: 'choose' });
      if (!control || !view) throw scriptFailure('not-found', 'There is no window at that point.');
      const isRange = control.role === 'slider' || control.role === 'spinbutton';
      if (isRange && (option.trim() === '' || !Number.isFinite(Number(option))))
        throw scriptFailure('bad-arguments', `The ${nameOf(control)} takes a number.`);
      const reached = { control, view, point };
      return {
        action: { verb: 'choose', point, text: option },
        control,
        view,
        risk:
          riskOfActivating(control) ??
          (isRange || control.role === 'tablist' || isSearching(control) ? undefined : riskOfWords(option)),
        act: (send) =>
          isRange
            ? setRange(context, send, reached, Number(option))
            : closingOnFailure(context, send, view.window.id, () => pick(context, send, reached, option, fit)),
      };
    });
  },
});

async function setRange(
  context: VerbContext,
  send: Send,
  reached: Required<Reached>,
  value: number,
): Promise<CheckResult> {
  const { control, view } = reached;
  // A page is not told of a number that is set without keys.
  if (control.role === 'spinbutton' && pageOf(control))
    return enter(context, send, String(value), { view, control, aim: () => Promise.resolve(reached) }, true);
  await context.sight.device.trees.setValue(control.key, value);
  const { shown, arrived } = await valueOnce(context, control, (now) => Math.abs(parseFloat(now ?? '') - value) < 1e-4);
  return byTree(arrived, `The ${nameOf(control)} is at ${value}.`, `It is at ${shown}.`);
}

async function valueOnce(
  { sight, comesTrue }: VerbContext,
  control: Control,
  isRight: (value: string | undefined) => boolean,
): Promise<{ shown?: string; arrived: boolean }> {
  let shown: string | undefined;
  const arrived = await comesTrue(OPEN_TIMEOUT_MS, async () => {
    shown = (await sight.device.trees.refresh(control.key))?.value;
    return isRight(shown);
  });
  return { shown, arrived };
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
  context: VerbContext,
  send: Send,
  reached: Required<Reached>,
  option: string,
  fit: Fit,
): Promise<CheckResult> {
  const { control: holder, point } = reached;
  const isOpen = holder.states.includes('expanded');
  const shows = (name: string, shown: string, arrived: boolean): CheckResult =>
    byTree(
      arrived,
      `The ${nameOf(holder)} shows ${quote(context.sight.redactor.text(name))}.`,
      `It shows ${quote(context.sight.redactor.text(shown))}.`,
    );
  const isPlainCombo = holder.role === 'combobox' && !holder.states.includes('editable');
  if (isPlainCombo && !isOpen && holder.value === option) return shows(option, option, true);
  if (drops(holder) && !isOpen) await sendAndSettle(context, send, leftClick(arrowOf(holder, point)));

  const isTree = descendants(holder).some(({ states }) => states.includes('collapsed') || states.includes('expanded'));
  const path = isTree && !drops(holder) ? option.split(' > ') : [option];
  const partial = drops(holder) || isTree ? undefined : [holder, ...descendants(holder)].find(isPartial);
  if (partial)
    await scrollToRow(context, send, partial, option, (rows) => itemsCalled(rows, option, 'whole').found.length > 0);
  let branch: Control | undefined;
  const itemOf = async (name: string): Promise<Located> => {
    // Toolkits list what a branch holds either inside it or after it.
    const itemsOf = (view: WindowView): Control[] => {
      const all = optionsOf(holder, view);
      return all.slice(all.findIndex((one) => one.key === branch?.key) + 1);
    };
    const item = await itemNamed(context, holder.window.id, { name, fit }, itemsOf);
    refuseUnjudged(item.control, name);
    return item;
  };
  for (const name of path.slice(0, -1))
    branch = await unfold(context, send, await bringIntoView(context, await itemOf(name), { send }));
  const located = await itemOf(path.at(-1) ?? option);
  const item = located.control;
  const reaction = isOutOfPointersReach(item)
    ? await pickByKeys(context, send, item)
    : await sendAndSettle(context, send, leftClick((await bringIntoView(context, located, { send })).point));
  const others = optionsOf(holder, located.view).filter(({ name }) => name !== item.name);
  if (!drops(holder)) return (await selection(context, item, others)) ?? reaction;
  if (holder.role !== 'combobox') return reaction;

  const isChosen = (now?: string): boolean => now === undefined || showsOption(now, holder.value ?? '', item, others);
  const { shown, arrived } = await valueOnce(context, holder, isChosen);
  return shown === undefined ? reaction : shows(item.name, shown, arrived);
}

function isMarked({ states }: Pick<Control, 'states'>): boolean {
  return states.includes('selected') || states.includes('checked');
}

/** Whether the item of a list, a tree or a row of tabs is now the chosen one. Nothing where they do not tell. */
async function selection(context: VerbContext, item: Control, others: Control[]): Promise<CheckResult | undefined> {
  const { sight, until } = context;
  if (item.source === 'pixels') return undefined;
  const stateOf = async ({ key: own, name }: Control): Promise<'marked' | 'unmarked' | 'gone'> => {
    const node = await sight.device.trees.refresh(own);
    // A list that leads on to another may reuse its rows.
    if (!node || (node.name !== '' && node.name !== name)) return 'gone';
    return isMarked(node) ? 'marked' : 'unmarked';
  };
  const earlier = others.find(isMarked);
  const outcome = await until(earlier ? OPEN_TIMEOUT_MS : 0, async () => {
    const state = await stateOf(item);
    if (state !== 'unmarked') return state;
    return earlier && (await stateOf(earlier)) === 'marked' ? undefined : 'untold';
  });
  const expected = `The ${nameOf(item)} is selected.`;
  if (outcome === 'marked') return byTree(true, expected, 'It is.');
  // A row with a tick box, or a branch, may be clicked without being selected.
  const mustMove = /^(tab|option|radio)$/.test(item.role);
  if (outcome || !earlier) return undefined;
  const observed = `The ${nameOf(earlier)} still is.`;
  return byTree(mustMove ? false : undefined, expected, observed);
}

async function unfold(context: VerbContext, send: Send, { control, point }: Required<Reached>): Promise<Control> {
  const { comesTrue, hasState } = context;
  if (control.states.includes('expanded')) return control;
  await sendAndSettle(context, send, leftClick(point));
  for (const chord of pageOf(control) ? ['right'] : ['+', 'right']) {
    if (await comesTrue(chord === 'right' ? UNFOLD_MS : 0, () => hasState(control.key, 'expanded'))) break;
    await sendAndSettle(context, toKeyboard(context, send), key(chord));
  }
  return control;
}
