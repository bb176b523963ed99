import { area, intersect, type Rect, subtract } from '../../src-shared/geometry';
import type { AppWindow } from '../ports/device';
import { pageOf, type Scene, type WindowView } from './control';
import { exposedParts } from './placement';
import type { Sight } from './sight';

/** What a picture of the scene must not show. `after` are the windows just after it was taken. */
export function masksOf(scene: Scene, after: AppWindow[], { blocklist, places }: Sight): Rect[] {
  const isHidden = (window: AppWindow, stack: AppWindow[]): boolean =>
    window.outside !== undefined || places.pages.isChanging(window) || blocklist.hasWindow(window, stack);
  // A window may have opened or moved between the reading of the scene and the capture.
  const windows = [scene.stack, after].flatMap((stack) =>
    stack.filter((window) => isHidden(window, stack)).flatMap((window) => exposedParts(window, stack, scene.screen)),
  );
  const secrets = scene.views
    .flatMap(({ controls }) => controls.filter(({ hasSecret, visible }) => hasSecret && visible))
    // A window's title is drawn in its frame.
    .map(({ parent, bounds, window }) => (parent ? bounds : window.frame));
  return [...windows, ...secrets, ...scene.views.flatMap(withheldParts)].filter((mask) => area(mask) > 0);
}

function withheldParts({ controls, withheld, exposed, isPartial }: WindowView): Rect[] {
  const dialogs = controls
    .filter(({ role, parent }) => parent && /dialog$|^window$/.test(role))
    .map(({ bounds }) => bounds);
  if (isPartial) return exposed.flatMap((part) => subtract(part, dialogs));
  return controls
    .filter(({ key, presence }) => withheld?.has(key) && presence !== 'scrolled')
    .flatMap((control) => {
      const part = intersect(control.bounds, pageOf(control)?.bounds ?? control.bounds);
      return !part ? [] : control.popup ? [part] : exposed.flatMap((one) => intersect(one, part) ?? []);
    });
}
