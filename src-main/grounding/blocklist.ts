import { Failure } from '../../src-shared/failure';
import type { AppWindow } from '../ports/device';

function plain(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** The applications that are neither driven nor shown to a model. */
export class Blocklist {
  private readonly names: string[];

  constructor(names: readonly string[]) {
    this.names = names.map(plain).filter(Boolean);
  }

  hasName(...names: string[]): boolean {
    return names.some((name) => this.names.some((blocked) => plain(name).includes(blocked)));
  }

  /** Its dialogs and popups count too, and so does a browser extension's window, which only its title gives away. */
  hasWindow(window: AppWindow, stack: readonly AppWindow[]): boolean {
    const isNamed = ({ app, title }: AppWindow): boolean => this.hasName(app) || this.names.includes(plain(title));
    const isKin = (other: AppWindow): boolean =>
      other.id === window.owner
        ? isNamed(other)
        : other.pid !== undefined && other.pid === window.pid && this.hasName(other.app);
    return isNamed(window) || stack.some(isKin);
  }
}

export function blocked(app: string): Failure {
  return new Failure(
    'script',
    'blocked',
    `${app} is a blocked application, so OSCAR neither looks at it nor drives it.`,
    'Only the user can unblock it, in the settings.',
  );
}
