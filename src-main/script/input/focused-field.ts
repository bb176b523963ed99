import { scriptFailure } from '../../../src-shared/failure';
import { cutsOf } from '../../ports/coverage';
import { type Control, focusedIn, type WindowView } from '../../screen/control';
import { Incomplete, inWindow, type WindowGap } from '../../screen/gaps';
import { isBrowserName, isBrowsersField } from '../../screen/places/browsers';
import type { VerbContext } from '../context';
import { FIND_TIMEOUT_MS, notAnswering } from '../locator';
import type { Field } from './field';
import { FOCUS_TIMEOUT_MS } from './field-guard';

/** The control that has the keyboard. A window that has just been raised takes a moment to say which that is. */
export async function focusedField(
  { sight, locator, front, gate, progress, comesTrue }: VerbContext,
  isText: boolean,
): Promise<Field> {
  let field: Field | undefined;
  await comesTrue(FOCUS_TIMEOUT_MS, async () => {
    await comesTrue(FIND_TIMEOUT_MS, async () => {
      const window = await front.keyboard(gate.holds, progress.signal);
      const view = await sight.viewOf(window.id, {}, progress.signal);
      field = view && { view, control: holderIn(view) };
      // Keys would wait in line, and then go to whatever the application has come up with.
      const isChanging = isText && field?.control !== undefined && locator.pageChanges.affects(field.control);
      return view && view.absent !== 'frozen' && !isChanging;
    });
    return field?.control ?? (!field || field.view.absent || field.view.controls.some(({ popup }) => popup));
  });
  if (!field) throw scriptFailure('wrong-window', 'The window closed before the keys could be sent.');
  if (field.view.absent === 'frozen') throw notAnswering(field.view);
  if (field.control || cutsIn(field.view).length === 0) return field;
  // The gate has to know where the keys go, and that may be in the part of the tree that was not reached.
  const view = (await sight.viewOf(field.view.window.id, { extent: 'everything' }, progress.signal)) ?? field.view;
  const [control, cuts] = [holderIn(view), cutsIn(view)];
  if (control || cuts.length === 0) return { view, control };
  throw new Incomplete('which control has the keyboard', cuts, 'Nothing was sent. Name the field with `into`.');
}

/** Chromium's page goes on saying that it has the keyboard while the address bar has it. */
function holderIn(view: WindowView): Control | undefined {
  const isBar = (one: Control): boolean => one.states.includes('focused') && isBrowsersField(one);
  return (isBrowserName(view.window.app) ? view.controls.find(isBar) : undefined) ?? focusedIn(view);
}

function cutsIn({ coverage, window, absent }: WindowView): WindowGap[] {
  return absent ? [] : inWindow(window, cutsOf(coverage));
}
