import { type Failure, scriptFailure } from '../../src-shared/failure';
import type { AppWindow } from '../ports/device';
import { ownersOf, PORTAL, quote } from '../screen/control';

export function sameApp(a: AppWindow, b: AppWindow): boolean {
  return (
    a.id === b.id || a.owner === b.id || b.owner === a.id || (a.pid === undefined ? a.app === b.app : a.pid === b.pid)
  );
}

/**
 * The place where work is being done: one window of an application, its dialogs, and the windows that the application
 * has opened since. Its other documents that were open already are other places.
 */
export class Binding {
  readonly window: AppWindow;
  private readonly older: ReadonlySet<string>;
  /** Made by choosing a dialog that does not say whose it is, so any window of its application may be meant. */
  private readonly isLoose: boolean;

  constructor(
    chosen: AppWindow,
    stack: readonly AppWindow[],
    /** On a phone, permissions and sharing are screens of other applications. */
    private readonly isPhone = false,
  ) {
    this.window = ownersOf(chosen, stack).at(-1) ?? chosen;
    this.older = new Set(stack.map(({ id }) => id));
    this.isLoose = this.window.kind === 'dialog';
  }

  windowsAmong(windows: readonly AppWindow[]): AppWindow[] {
    const isOwn = (one: AppWindow): boolean => {
      if (one.id === this.window.id || one.owner === this.window.id) return true;
      if (one.kind === 'shell') return false;
      const isNew = !this.older.has(one.id);
      if (!sameApp(one, this.window)) return isNew && (this.isPhone || PORTAL.test(one.app));
      return isNew || this.isLoose || (one.kind !== 'normal' && one.owner === undefined);
    };
    return windows.filter((one) => [one, ...ownersOf(one, windows)].some(isOwn));
  }

  holds({ id }: AppWindow, stack: readonly AppWindow[]): boolean {
    return this.windowsAmong(stack).some((one) => one.id === id);
  }

  /** Once it has closed: whether this is the same application, started again. */
  mayBeSuccessor({ id, app }: AppWindow): boolean {
    return app === this.window.app && !this.older.has(id);
  }

  closed(): Failure {
    return scriptFailure(
      'app-closed',
      `The work was in ${quote(this.window.title)} (${this.window.app}), which has closed.`,
      'Nothing was sent to another window. To go on elsewhere, call launch(), open() or focus(), or give the query its `window`.',
    );
  }
}
