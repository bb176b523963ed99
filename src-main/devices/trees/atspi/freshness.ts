import { hull, intersect, type Rect, sameRect } from '../../../../src-shared/geometry';
import { clock } from '../../../base/clock';
import type { Undisturbed } from '../../../ports/device';
import { type Accessible, NO_BOUNDS } from './accessible';
import type { Budget } from './peer';
import { place } from './placement';
import { StateSet } from './protocol';
import type { Surroundings } from './surroundings';

/**
 * How far events can be relied on. No toolkit announces every move, so places are asked again wherever the screen
 * may have changed.
 * - `everything`: inside a web page.
 * - `names`: widgets, which announce names and texts, but not always what they hold or whether they show.
 * - `nothing`: rows that a list makes up on demand.
 */
export type Trust = 'everything' | 'names' | 'nothing';

const NO_STATES = new StateSet([]);

export interface Probe {
  states: StateSet;
  showing: boolean;
  /** Missing for what is not showing, unless that was asked for. */
  extents?: Rect;
  moved: boolean;
}

function isShowing(object: Accessible, states: StateSet): boolean {
  // GTK 4 before 4.12 has no such state, and later versions give it to whatever is visible.
  return states.has(object.app.toolkit === 'gtk4' ? 'visible' : 'showing') && !states.has('defunct');
}

/** Asks as little as it can to make sure that what is remembered of an object is still true. */
async function ask(budget: Budget, object: Accessible, trust: Trust, evenHidden: boolean): Promise<Probe> {
  const before = object.place;
  // GTK gives no place to what it does not draw, and in a long list that is most of it.
  const placeTells = object.app.toolkit === 'gtk4' || (object.app.usesGtk3 && trust === 'nothing');
  if (before === NO_BOUNDS && !evenHidden && placeTells && (await object.extents(budget)) === NO_BOUNDS) {
    return { states: NO_STATES, showing: false, moved: false };
  }
  if (trust === 'nothing') object.forget();
  else if (trust === 'names' || !before) object.forget('states');
  if (trust === 'names') object.forget('children');
  // Not every toolkit announces a new choice on the combo box itself.
  object.forget('choice');

  let [states, extents] = await Promise.all([object.states(budget), before && object.extents(budget)]);
  const moved = before !== undefined && extents !== undefined && !sameRect(before, extents);
  const resized = moved && (before.width !== extents?.width || before.height !== extents.height);
  const mayBeTypedIn = states.has('focused') || (trust === 'names' && states.has('editable'));
  if (trust !== 'nothing' && (resized || mayBeTypedIn)) object.forget();
  else if (trust === 'everything' && moved) object.forget('states');
  states = await object.states(budget);

  const showing = isShowing(object, states);
  if (showing || evenHidden) extents ??= await object.extents(budget);
  if (showing) return { states, showing, extents, moved };
  // Having no place marks it as hidden, so that next time its state is asked first.
  object.place = undefined;
  return { states, showing, extents: evenHidden ? extents : undefined, moved };
}

/** A probe's result, and the part of the screen that would show it if that were no longer true. */
interface Probed {
  probe: Probe;
  evenHidden: boolean;
  generation: number;
  at: number;
  witness: Rect;
}

const probed = new WeakMap<Accessible, Probed>();

/** The last result stands while no event has come for the object and its part of the screen is undisturbed. */
export async function probe(
  object: Accessible,
  around: Surroundings,
  evenHidden: boolean,
  undisturbed: Undisturbed | undefined,
): Promise<Probe> {
  const last = probed.get(object);
  const applies = last?.generation === object.generation && (last.evenHidden || last.probe.showing || !evenHidden);
  if (applies && around.trust !== 'nothing' && undisturbed?.(last.witness, last.at))
    return { ...last.probe, moved: false };
  const at = clock.now();
  const found = await ask(around.budget, object, around.trust, evenHidden);
  probed.set(object, {
    probe: found,
    evenHidden,
    generation: object.generation,
    at,
    witness: witnessOf(found, around),
  });
  return { ...found };
}

/** What does not show may turn up anywhere in its pane. */
function witnessOf({ showing, extents }: Probe, { clip, placement, drawnPlacement = placement }: Surroundings): Rect {
  if (!showing || !extents) return clip;
  const places = [placement, drawnPlacement].map((one) => intersect(place(one, extents), clip) ?? clip);
  return hull(places) ?? clip;
}
