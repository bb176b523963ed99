import type { Input } from '../../ports/device';
import { isEditable } from '../../screen/control';
import { isCopy, isPaste } from '../risk-words';
import type { Aim } from '../step';
import { labelOf, pressedBy } from './pressed';

const PASTING = /^(.*(ctrl|super).*\+v|shift\+insert)$/;
const COPYING = /^((ctrl|super)\+(shift\+)?[cx]|ctrl\+insert|shift\+delete)$/;

/** Knows whether the clipboard holds what this run has copied. Anything else in it may come from anywhere. */
export class Clipboard {
  /** The stamp before the latest copying that has not been looked into, and the stamp of what the run has copied. */
  private beforeCopy?: { stamp?: string; holds: number };
  private own?: string;

  constructor(private readonly input: Input) {}

  /** Before each input. `holds` is the gate's count, as the person may copy something while the run waits. */
  async sending(aim: Aim, holds: number): Promise<void> {
    if (isAsked(aim, COPYING, isCopy)) this.beforeCopy = { stamp: await this.input.clipboardStamp?.(), holds };
  }

  /** After each input. With nothing selected, copying leaves what was there. */
  async sent(holds: number): Promise<void> {
    const { beforeCopy } = this;
    if (!beforeCopy) return;
    const stamp = await this.input.clipboardStamp?.();
    const hasCopied = stamp !== beforeCopy.stamp && holds === beforeCopy.holds;
    if (hasCopied) this.own = stamp;
    if (hasCopied || holds !== beforeCopy.holds) this.beforeCopy = undefined;
  }

  async pastesForeign(aim: Aim, holds: number): Promise<boolean> {
    const { action, control } = aim;
    // The middle button pastes whatever was last selected, in any window.
    if (action.verb === 'click' && action.text?.includes('middle'))
      return !control || control.source === 'pixels' || isEditable(control) || control.role === 'canvas';
    if (!isAsked(aim, PASTING, isPaste)) return false;
    await this.sent(holds);
    return this.own === undefined || this.own !== (await this.input.clipboardStamp?.());
  }
}

function isAsked(aim: Aim, keys: RegExp, isLabel: (label: string) => boolean): boolean {
  const { verb, text = '' } = aim.action;
  if (verb === 'menu') return text.split(' > ').some(isLabel);
  const pressed = pressedBy(aim);
  if (pressed) return isLabel(labelOf(pressed));
  if (verb !== 'press') return false;
  // In an open menu, a letter picks an item that has it, and the tree does not say which.
  const items = aim.view?.controls.filter(
    ({ popup, role, visible }) => popup && visible && role.startsWith('menuitem'),
  );
  return (
    keys.test(text) ||
    (text.length === 1 && (items ?? []).some(({ name }) => isLabel(name) && name.toLowerCase().includes(text)))
  );
}
