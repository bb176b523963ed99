import type { Shown } from '../../src-shared/trace';
import { ancestors, type Control, descendants, shorten } from '../screen/control';
import type { RunContext } from '../run/context';

/** More than the planner is told of any one control. */
const MAX_TEXT = 2000;

/** All that the planner is about to be shown, apart from logs and checks, which are events of their own. */
export function shownTo({ observations, parts, sight }: RunContext, previews: readonly string[]): Shown {
  const hasHeaders = new Map<Control, boolean>();
  const isInRecord = (control: Control): boolean => {
    const table = ancestors(control).find(({ role }) => role === 'table' || role === 'tree');
    if (!table || control.role === 'columnheader') return false;
    // A table without them may only lay out a form, or list the pages of a dialog.
    if (!hasHeaders.has(table))
      hasHeaders.set(table, descendants(table).filter(({ role, name }) => role === 'columnheader' && name).length > 1);
    return hasHeaders.get(table) === true;
  };
  // Before anything is cut, as half a secret could not be recognised.
  const brief = (text: string): string => shorten(sight.redactor.text(text), MAX_TEXT);
  const controls = (observations.latest?.listing.sections ?? [])
    .flatMap(({ entries }) => entries.map(({ control }) => control))
    .filter(({ name, value }) => name !== '' || value)
    .map((control) => ({
      role: control.role,
      name: brief(control.name),
      value: control.value && !control.states.includes('password') ? brief(control.value) : undefined,
      window: control.window.title,
      inRecord: isInRecord(control) || undefined,
      isPixels: control.source === 'pixels' || undefined,
    }));
  const titles = sight.allowed(observations.latest?.stack ?? []).map(({ title }) => title);
  const turns = parts.earlier.flatMap(({ instruction, summary }) => [instruction, summary]);
  return { controls, titles, texts: [...previews, ...turns].map(brief) };
}
