import { type Failure, scriptFailure } from '../../src-shared/failure';
import { lettersOf } from '../../src-shared/names';
import type { AppWindow } from '../ports/device';
import { BLOCKED } from '../ports/raw';

/** The applications that are neither driven nor shown to a model. */
export class Blocklist {
  private readonly names: string[];

  constructor(names: readonly string[]) {
    this.names = [...names, BLOCKED].map(lettersOf).filter(Boolean);
  }

  hasName(...names: string[]): boolean {
    return names.some((name) => this.names.some((blocked) => lettersOf(name).includes(blocked)));
  }

  /** Its dialogs and popups count too, and so does a browser extension's window, which only its title gives away. */
  hasWindow(window: AppWindow, stack: readonly AppWindow[]): boolean {
    const isNamed = ({ app, title }: AppWindow): boolean => this.hasName(app) || this.names.includes(lettersOf(title));
    const isKin = (other: AppWindow): boolean =>
      other.pid !== undefined && other.pid === window.pid && this.hasName(other.app);
    const others = stack.filter(({ id }) => id !== window.id);
    const owner = others.find(({ id }) => id === window.owner);
    return isNamed(window) || others.some(isKin) || (owner !== undefined && this.hasWindow(owner, others));
  }
}

export function blocked(app: string): Failure {
  return scriptFailure(
    'blocked',
    `${app} is a blocked application, so OSCAR neither looks at it nor drives it.`,
    'Only the user can unblock it, in the settings.',
  );
}
