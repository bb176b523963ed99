import type { Element } from '../../src-shared/elements';
import { VALUE_LIMIT } from '../ports/device';
import type { Control } from '../screen/control';
import { passageOf } from '../screen/places/passage';
import type { Match } from './checks/sighting';
import type { VerbContext } from './context';
import { seek } from './full-search';
import { FIND_TIMEOUT_MS, type Lookup } from './locator';
import { isQuery, type Target } from './target';

/** How a verb that only looks waits for its target. */
export function lookupOf(context: VerbContext, timeout = FIND_TIMEOUT_MS): Lookup {
  return {
    purpose: 'look',
    timeout: context.mode === 'check' ? 0 : timeout,
    readOn: (...what) => seek(context, ...what),
  };
}

/** The control as a script gets it. */
export async function handOut({ sight, secrets, progress }: VerbContext, control: Control): Promise<Element> {
  const element = sight.ids.elementOf(control);
  sight.ids.issued.add(element.id);
  // A tree has only the beginning of a long text.
  const field = (['value', 'name'] as const).find((one) => (element[one]?.length ?? 0) >= VALUE_LIMIT);
  if (field && control.source === 'tree') element[field] = (await passageOf(sight, control, progress.signal)).text;
  return element.value === undefined ? element : { ...element, value: secrets.withoutTyped(element.value) };
}

/**
 * Every verb that looks calls this, so that a check knows what it rests on. `Match` explains `gives`.
 *
 * The first match binds the work, and so does a window that is named and waited for. A check binds nothing, nor does a
 * part of a line of pixels, which may be a terminal's echo of this very script.
 */
export async function noteMatch(
  context: VerbContext,
  target: Target,
  controls: readonly Control[],
  gives: Match['gives'],
): Promise<void> {
  const { front, gate } = context;
  const [control] = controls;
  const turns = gives === 'element';
  context.onMatch({ target, controls, gives });
  if (context.mode !== 'work' || !control || !isQuery(target)) return;
  const isEcho = (control.source === 'pixels' || control.role === 'terminal') && control.name !== target.name;
  if (target.window === undefined ? !front.isBound && !isEcho : turns) await front.bind(control.window, target.window);
  if (turns && control.window.state === 'focused') front.set(control.window, gate.holds);
}
