import { Failure } from '../../../src-shared/failure';
import type { CheckResult } from '../../../src-shared/plan';
import { type Control, nameOf, quote, type WindowView } from '../../screen/control';
import { keysForParts, partNamesOf, partsOf, showsPart } from '../../screen/date-parts';
import type { Hands, Send } from '../hands';
import { giveFocus, readBack } from './field';
import { key, toKeyboard } from './gestures';
import { watchField } from './leaving';
import { bringIntoView } from './reach';

/** Refuses a text that does not fit the field, and otherwise gives the way to enter it. */
export function dateEntry(
  hands: Hands,
  text: string,
  field: Control,
  view: WindowView,
): (send: Send) => Promise<CheckResult> {
  const parts = partsOf(field);
  const names = partNamesOf(field);
  const keys = text === '' ? names.map(() => '') : keysForParts(text, names);
  if (!keys) {
    throw new Failure(
      'script',
      'cannot-type',
      `${quote(text)} does not fit the ${nameOf(field)}, whose parts are ${names.map((name) => quote(name)).join(', ')}.`,
      'Nothing was typed. Write a date as 2030-12-31, a time as 23:59, and both as 2030-12-31T23:59.',
    );
  }
  return async (send) => {
    for (const [index, control] of parts.entries()) {
      const wanted = keys[index] ?? '';
      await giveFocus(hands, send, { view, control, aim: () => bringIntoView(hands, { control, view }, { send }) });
      await toKeyboard(
        hands,
        send,
        view.window,
      )(wanted ? { kind: 'type', text: wanted, into: 'field' } : key('backspace'));
      const isRight = (shown: string): boolean => (wanted ? showsPart(wanted, shown) : !/\d/.test(shown));
      const shown = (await readBack(hands, control, isRight)) ?? '';
      const label = `${nameOf(control)} of the ${nameOf(field)}`;
      if (isRight(shown)) {
        watchField(hands, view, control, wanted, { label, accepts: isRight });
        continue;
      }
      const expected = `The ${label} holds ${quote(wanted)}.`;
      return { status: 'failed', expected, observed: `It holds ${quote(shown)}.`, method: 'tree' };
    }
    const expected = `The ${nameOf(field)} holds ${quote(text)}.`;
    return { status: 'passed', expected, observed: 'It does.', method: 'tree' };
  };
}
