import { scriptFailure } from '../../../src-shared/failure';
import { centre } from '../../../src-shared/geometry';
import { type Control, dialogOver, nameOf, type WindowView } from '../../screen/control';
import type { VerbContext } from '../context';
import { FIND_TIMEOUT_MS } from '../locator';
import type { Send } from '../step';
import { readBack } from '../input/field';
import { key, leftClick, sendAndSettle, toKeyboard } from '../input/gestures';

const TEXT_FORMAT = '@';

function showing({ controls }: WindowView, role: Control['role']): Control[] {
  return controls.filter((control) => control.visible && control.role === role);
}

/** Only the page of number formats has two lists, spin buttons and a single field, which is for the format's code. */
function codeFieldOf(dialog: WindowView): Control | undefined {
  const [field, rival] = showing(dialog, 'textbox');
  return showing(dialog, 'tree').length === 2 && showing(dialog, 'spinbutton').length > 0 && !rival ? field : undefined;
}

/** Text is the last of the categories, which are in one of the page's two lists. */
async function pickText(context: VerbContext, send: Send, dialog: WindowView): Promise<boolean> {
  const code = codeFieldOf(dialog);
  if (!code) return false;
  for (const list of showing(dialog, 'tree').sort((a, b) => a.bounds.x - b.bounds.x)) {
    await sendAndSettle(
      context,
      send,
      leftClick(centre(list.children.find(({ visible }) => visible)?.visible ?? list.bounds)),
    );
    await toKeyboard(context, send, dialog.window)(key('end'));
    if ((await readBack(context, code, (now) => now === TEXT_FORMAT)) === TEXT_FORMAT) return true;
  }
  return false;
}

/** Formats the cell under the cursor as text, in Calc's Format Cells. It goes by shapes, as names differ by language. */
export async function formatAsText(
  context: VerbContext,
  send: Send,
  cell: Control,
  { window }: WindowView,
): Promise<void> {
  const { sight, until, quickView, comesTrue } = context;
  const dialogNow = async (): Promise<WindowView | undefined> => {
    const dialog = dialogOver(await sight.stack(), window);
    return dialog && quickView(dialog.id);
  };
  const dialogAt = (name?: string): Promise<WindowView | undefined> =>
    until(FIND_TIMEOUT_MS, async () => {
      const view = await dialogNow();
      const open = view && showing(view, 'tab').find(({ states }) => states.includes('selected'));
      return open && open.children.length > 0 && open.name === (name ?? open.name) ? view : undefined;
    });

  await sendAndSettle(context, toKeyboard(context, send, window), key('ctrl+1'));
  let dialog = await dialogAt();
  // That page is the first of one of the rows of tabs, which change places.
  for (const name of dialog ? showing(dialog, 'tablist').map(({ children }) => children[0]?.name) : []) {
    const tab = dialog && !codeFieldOf(dialog) && showing(dialog, 'tab').find((one) => one.name === name);
    if (!tab) continue;
    await sendAndSettle(context, send, leftClick(centre(tab.bounds)));
    dialog = (await dialogAt(name)) ?? dialog;
  }
  const isSet = dialog !== undefined && (await pickText(context, send, dialog));
  const open = await dialogNow();
  // A list keeps Enter to itself.
  const ok = isSet && open && showing(open, 'button').find(({ states }) => states.includes('default'));
  if (ok) await sendAndSettle(context, send, leftClick(centre(ok.bounds)));
  else if (open) await sendAndSettle(context, toKeyboard(context, send, open.window), key('escape'));
  const isClosed = await comesTrue(FIND_TIMEOUT_MS, async () => !(await dialogNow()));
  if (ok && isClosed) return;
  throw scriptFailure(
    'cannot-type',
    `The sheet would take this text for a formula, and the ${nameOf(cell)} could not be formatted as text.`,
    'It was not entered. Format the cell as text first.',
  );
}
