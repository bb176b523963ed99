import { type Control, pageOf, type WindowView } from '../../screen/control';

interface Surface {
  windowId: string;
  /** The controls that were the same at every input. */
  unchanged: Set<string>;
  /** The check has stopped holding while the work was here. */
  hasLapsed: boolean;
}

/**
 * The controls that the work found in a window or a page when it came there, and that have not changed since. A check
 * may have been looking elsewhere at the start, and a message does not go away when the work turns from it.
 */
export class Fixtures {
  private readonly surfaces = new Map<string, Surface>();
  /** Those of the last input, and those that have lapsed since. */
  private current: Surface[] = [];
  private lapsed: Surface[] = [];

  has(control: Control): boolean {
    const surface = this.surfaces.get(surfaceOf(control));
    return surface?.hasLapsed === false && surface.unchanged.has(stateOf(control));
  }

  /** The view in which an input is aimed. */
  see({ controls, window, absent }: WindowView): void {
    if (absent === 'frozen') return;
    const states = new Map<string, Set<string>>();
    for (const control of controls) {
      const id = surfaceOf(control);
      states.set(id, (states.get(id) ?? new Set<string>()).add(stateOf(control)));
    }
    const behind = [...this.surfaces.values()].filter(({ windowId }) => windowId === window.owner);
    const showing = [...states].map(([id, now]) => {
      const surface = this.surfaces.get(id) ?? { windowId: window.id, unchanged: now, hasLapsed: false };
      for (const state of surface.unchanged) if (!now.has(state)) surface.unchanged.delete(state);
      this.surfaces.set(id, surface);
      return surface;
    });
    this.current = [...showing, ...behind];
    // The last input led elsewhere, such as to another tab, which is why the check found nothing.
    for (const surface of this.lapsed.splice(0)) surface.hasLapsed = this.current.includes(surface);
  }

  /** The work turns to another window. */
  leave(): void {
    this.current = [];
  }

  lapse(): void {
    const fresh = this.current.filter(({ hasLapsed }) => !hasLapsed);
    for (const surface of fresh) surface.hasLapsed = true;
    this.lapsed = [...this.lapsed, ...fresh];
  }
}

function surfaceOf(control: Control): string {
  return `${control.window.id} ${pageOf(control)?.key ?? ''}`;
}

function stateOf({ key, name, value, states, source, window }: Control): string {
  const lasting = states.filter((state) => state !== 'focused');
  return [source === 'tree' ? key : '', name, value, lasting.join(), window.title].join('\n');
}
