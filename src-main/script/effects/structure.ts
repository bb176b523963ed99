import type { Risk } from '../../../src-shared/action';
import { type Control, descendants, isEditable, isOperable, pageOf } from '../../screen/control';
import { asksToSave, isAssent, isDismissal, isNo, isSaving, riskOfQuestion } from '../risk-words';
import type { Aim } from '../step';
import { formOf, isSearchForm } from './forms';
import { dialogAround, isEnter, isOpener, labelOf, pressedBy } from './pressed';

/** A dialog with more controls than this is one of settings, and asks no question. */
const MAX_ANSWERS = 8;

/** The risk that an input has by where it goes, whatever its label says. */
export function riskByStructure(aim: Aim): Risk | undefined {
  const { control, view } = aim;
  const pressed = pressedBy(aim);
  if (pressed) return riskOfPressing(pressed);
  if (!isEnter(aim) || !view) return buttonsByLetter(aim).map(riskOfPressing).find(Boolean);
  const byDefault = dialogAround(control ?? view.root).find(({ states }) => states.includes('default'));
  const isLine = control !== undefined && !control.states.includes('multiline');
  return (byDefault && riskOfAnswering(byDefault)) ?? (isLine ? riskOfSubmitting(control) : undefined);
}

function riskOfPressing(pressed: Control): Risk | undefined {
  return riskOfAnswering(pressed) ?? (pressed.role === 'button' ? riskOfSubmitting(pressed) : undefined);
}

/** Those that Alt and a letter may press. A mnemonic is in its label, but a page can give its button any letter. */
function buttonsByLetter({ action: { verb, text = '' }, view }: Aim): Control[] {
  const letter = verb === 'press' ? /^alt\+(?:shift\+)?(\p{L})$/u.exec(text)?.[1] : undefined;
  if (!view || letter === undefined) return [];
  // Alt+D is the browser's own, for its address bar.
  const mayHave = (button: Control): boolean =>
    pageOf(button) ? text !== 'alt+d' : button.name.toLowerCase().includes(letter);
  return view.controls.filter((one) => one.role === 'button' && mayHave(one));
}

/** Of a button of a form, or of Enter in one of its fields. */
function riskOfSubmitting(control: Control): Risk | undefined {
  const form = formOf(control);
  if (!form || isSearchForm(form)) return undefined;
  const byDefault = descendants(form).find(({ states }) => states.includes('default'));
  if (control.role !== 'button') return { kind: 'send', because: byDefault?.name ?? control.name };
  // A form may have several buttons that submit it, and a browser marks only the first.
  const isAside = isOpener(control) || (byDefault !== undefined && isDismissal(control.name));
  return isAside && control !== byDefault ? undefined : { kind: 'send', because: control.name };
}

/** Of a button of a dialog that only asks something. */
function riskOfAnswering(pressed: Control): Risk | undefined {
  const dialog = dialogAround(pressed);
  const answers = dialog.filter((one) => one.source === 'tree' && isOperable(one));
  const isQuestion =
    answers.length <= MAX_ANSWERS && !answers.some((one) => isEditable(one) && !one.states.includes('readonly'));
  if (!isQuestion || pressed.role !== 'button' || answers.filter(({ role }) => role === 'button').length < 2)
    return undefined;
  const said = dialog.filter((one) => !isOperable(one) && one.name !== '').map(({ name }) => name);
  const label = labelOf(pressed);
  const saving = said.find(asksToSave);
  if (saving) return isNo(label) ? { kind: 'delete', because: saving } : undefined;
  if (isDismissal(label) || isSaving(label) || isOpener(pressed)) return undefined;
  const isAgreeing = isAssent(label) || pressed.states.includes('default');
  // A page may say anything in a dialog, and its buttons need not say what they do.
  const question = said.find((text) => /[?？؟]/.test(text));
  const isAlarm = dialog[0]?.role === 'alertdialog' && pageOf(pressed) !== undefined;
  if (!isAgreeing && !isAlarm && question === undefined) return undefined;
  const risk = said.map(riskOfQuestion).find((one) => one !== undefined);
  return risk ?? (isAlarm || (isAgreeing && question) ? { kind: 'confirm', because: question ?? label } : undefined);
}
