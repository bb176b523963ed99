import type { CheckResult } from '../../../src-shared/plan';
import { type Control, nameOf, quote, type WindowView } from '../../screen/control';
import { keysForParts, partNamesOf, partsOf, showsPart } from '../../screen/date-parts';
import type { VerbContext } from '../context';
import { scriptFailure } from '../failure';
import type { Send } from '../step';
import { giveFocus, readBack } from './field';
import { watchField } from './field-guard';
import { key, toKeyboard } from './gestures';
import { bringIntoView } from './reach';
import { byTree } from './read-back';

/** Refuses a text that does not fit the field, and otherwise gives the way to enter it. */
export function dateEntry(
  context: VerbContext,
  text: string,
  field: Control,
  view: WindowView,
): (send: Send) => Promise<CheckResult> {
  const parts = partsOf(field);
  const names = partNamesOf(field);
  const keys = text === '' ? names.map(() => '') : keysForParts(text, names);
  if (!keys) {
    throw scriptFailure(
      'cannot-type',
      `${quote(text)} does not fit the ${nameOf(field)}, whose parts are ${names.map((name) => quote(name)).join(', ')}.`,
      'Nothing was typed. Write a date as 2030-12-31, a time as 23:59, and both as 2030-12-31T23:59.',
    );
  }
  return async (send) => {
    for (const [index, control] of parts.entries()) {
      const wanted = keys[index] ?? '';
      await giveFocus(context, send, { view, control, aim: () => bringIntoView(context, { control, view }, { send }) });
      const sendKeys = toKeyboard(context, send, view.window);
      await sendKeys(wanted ? { kind: 'type', text: wanted, into: 'field' } : key('backspace'));
      const isRight = (shown: string): boolean => (wanted ? showsPart(wanted, shown) : !/\d/.test(shown));
      const shown = (await readBack(context, control, isRight)) ?? '';
      const label = `${nameOf(control)} of the ${nameOf(field)}`;
      if (isRight(shown)) {
        watchField(context, view, control, wanted, { label, accepts: isRight });
        continue;
      }
      const expected = `The ${label} holds ${quote(wanted)}.`;
      return byTree(false, expected, `It holds ${quote(shown)}.`);
    }
    const expected = `The ${nameOf(field)} holds ${quote(text)}.`;
    return byTree(true, expected, 'It does.');
  };
}
