import type { Screen } from '../../ports/device';
import { capture } from './capture';
import type { Connection } from './connection';
import type { OwnWindows } from './own-windows';
import { screenBounds } from './queries';
import { Redraws } from './redraws';
import { SharedMemory } from './shared-memory';
import { activateWindow, listWindows } from './windows';

/** Nothing about the screen's geometry is kept between calls, so a change of monitors needs no notice. */
export function createScreen(x: Connection, own: OwnWindows): Screen {
  x.listenToRoot();
  const redraws = new Redraws(x, own);
  const memory = new SharedMemory(x);
  return {
    bounds: () => screenBounds(x),
    windows: () => listWindows(x, own),
    capture: (region) => capture(x, own, memory, region),
    activate: (windowId, signal) => activateWindow(x, own, windowId, signal),
    exclude: (handles) => own.set(handles),
    onRedraw: (listener) => redraws.listen(listener),
  };
}
