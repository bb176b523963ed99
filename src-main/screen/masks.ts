import { area, type Rect } from '../../src-shared/geometry';
import type { AppWindow } from '../ports/device';
import type { Blocklist } from './blocklist';
import type { Scene } from './control';
import { exposedParts } from './placement';

/** What a picture of the scene must not show. `after` are the windows just after it was taken. */
export function masksOf(scene: Scene, after: AppWindow[], blocklist: Blocklist): Rect[] {
  // A blocked window may have opened or moved between the reading of the scene and the capture.
  const blocked = [scene.stack, after].flatMap((stack) =>
    stack
      .filter((window) => blocklist.hasWindow(window, stack))
      .flatMap((window) => exposedParts(window, stack, scene.screen)),
  );
  const secrets = scene.views
    .flatMap(({ controls }) => controls.filter(({ hasSecret, visible }) => hasSecret && visible))
    // A window's title is drawn in its frame.
    .map(({ parent, bounds, window }) => (parent ? bounds : window.frame));
  return [...blocked, ...secrets].filter((mask) => area(mask) > 0);
}
