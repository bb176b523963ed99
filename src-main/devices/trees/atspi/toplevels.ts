import type { Rect } from '../../../../src-shared/geometry';
import type { AppWindow } from '../../../ports/device';
import type { Accessible } from './accessible';
import type { Application } from './application';
import type { Budget } from './peer';
import { calibrate, coincide, distance, place, type Placement } from './placement';

/** What a wrong title, and a wrong idea of who has the keyboard, weigh against pixels of misfit. */
const TITLE_PX = 400;
const FOCUS_PX = 8;

export interface Toplevel {
  object: Accessible;
  placement: Placement;
}

/** The windows of an application that are not put away, as they are now. */
export async function toplevelsOf(budget: Budget, app: Application): Promise<Accessible[]> {
  const all = await app.catchUp(budget);
  const shown = await Promise.all(
    all.map(async (object) => {
      object.forget();
      const [states] = await Promise.all([object.states(budget), object.extents(budget)]);
      return states.has('visible') || states.has('showing') || states.has('iconified') ? [object] : [];
    }),
  );
  return shown.flat();
}

/** The toplevel that is this window. Unless the application is `sure` to own it, title and place must both agree. */
export async function matchToplevel(
  budget: Budget,
  toplevels: readonly Accessible[],
  window: AppWindow,
  sure: boolean,
): Promise<Toplevel | undefined> {
  const candidates = await Promise.all(
    toplevels.map(async (object) => {
      const [name, states] = await Promise.all([object.name(budget), object.states(budget)]);
      const extents = object.place ?? (await object.extents(budget));
      const placement = calibrate(object.app.toolkit, extents, window);
      const bounds = place(placement, extents);
      const close = coincide(bounds, window.bounds, placement.scale);
      // Some toolkits count the window manager's decoration in.
      const misfit = Math.min(distance(bounds, window.bounds), distance(bounds, window.frame));
      const titled = name !== '' && window.title !== '' && (name.includes(window.title) || window.title.includes(name));
      const cost =
        Math.min(misfit, TITLE_PX * 2) +
        (name === window.title ? 0 : titled ? TITLE_PX / 8 : TITLE_PX) +
        (states.has('active') === (window.state === 'focused') ? 0 : FOCUS_PX);
      // A dialog that is closing has no toplevel, nor has Chromium's file dialog, and either may lie just on its owner.
      const isOtherwiseTitled = window.kind === 'dialog' && name !== '' && window.title !== '' && !titled;
      const isStranger = isOtherwiseTitled && (await object.role(budget)) === 'frame';
      return !isStranger && (sure ? close || titled : close && titled) ? [{ object, placement, cost }] : [];
    }),
  );
  return candidates.flat().sort((a, b) => a.cost - b.cost)[0];
}

/**
 * The object of a popup that is nowhere in its window's tree. Most toolkits make it a toplevel. Qt's context menus
 * hang nowhere, and are found only through the events that they sent on opening.
 */
export async function loosePopup(
  budget: Budget,
  { object: window, placement }: Toplevel,
  toplevels: readonly Accessible[],
  popup: AppWindow,
): Promise<Accessible | undefined> {
  const fits = (extents: Rect | undefined): boolean =>
    extents !== undefined && coincide(place(placement, extents), popup.bounds, placement.scale);
  const toplevel = toplevels.find((each) => each !== window && fits(each.place));
  const { app } = window;
  if (toplevel || app.toolkit !== 'qt') return toplevel;
  for (const newcomer of app.newcomers.map((path) => app.object(path))) {
    for (const each of [newcomer, await newcomer.parent(budget)]) {
      if (each && (await each.states(budget)).has('showing') && fits(await each.extents(budget))) return each;
    }
  }
  return undefined;
}
