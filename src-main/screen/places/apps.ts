import { lettersOf } from '../../../src-shared/names';
import type { Place } from '../../../src-shared/permit';
import type { InstalledApp } from '../../ports/device';
import { isBrowserName } from './browsers';

/** One name for each application, which its windows, the menu and a model may each call something else. */
export class AppNames {
  installed: readonly InstalledApp[] = [];
  private readonly launched = new Map<string, string>();
  private readonly browsers = new Set<string>();

  known(name: string): InstalledApp | undefined {
    const is = (other: string): boolean => lettersOf(other) === lettersOf(this.launched.get(name) ?? name);
    return (
      this.installed.find((app) => is(app.name) || name.endsWith(`(${app.id})`)) ??
      this.installed.find(({ id }) => is(id.replace(/\.desktop$/, ''))) ??
      // An application's helpers share its program, and so its aliases.
      this.installed.find((app) => app.name.startsWith(`${name} `) && app.aliases.some(is)) ??
      this.installed.find(({ aliases }) => aliases.some(is))
    );
  }

  placeOf(name: string): Place {
    return { kind: 'app', name: this.known(name)?.name ?? this.launched.get(name) ?? name };
  }

  isBrowser(name: string): boolean {
    return isBrowserName(name) || this.browsers.has(name);
  }

  /** It goes by no known name, and has been seen with a page under an address bar. */
  noteBrowser(name: string): void {
    this.browsers.add(name);
  }

  /** A window's class need not resemble the name of what was started. */
  noteLaunched(windowApp: string, name: string): void {
    if (!this.known(windowApp)) this.launched.set(windowApp, name);
  }
}
