import type { Element } from '@crowecawcaw/xa11y';
import { clock } from '../../../../base/clock';
import { Progress } from '../../../../base/progress';
import type { AppWindow } from '../../../../ports/device';
import type { Part } from '../part';
import { elementOf, type Library } from './xa11y';
import { type AddressAt, rootFrom } from './dialect';
import { copyOf } from './raw';

const MENU_BAR = { keptMs: 30_000, waitMs: 700 };

export class Elements {
  #bars: { pid: number | undefined; at: number; found: Promise<Element[]> } | undefined;

  constructor(
    private readonly library: Library,
    private readonly addressAt?: AddressAt,
  ) {}

  async rootOf(window: AppWindow, scale: number): Promise<Part | undefined> {
    const element = await elementOf(this.library, window, scale);
    return element && rootFrom(element, () => this.#menuBars(window.pid), window, scale, this.addressAt);
  }

  async copyOf(window: AppWindow, scale: number): Promise<unknown> {
    const element = await elementOf(this.library, window, scale);
    const bars = window.state === 'focused' ? await this.#menuBars(window.pid) : [];
    return element && copyOf(element, bars, scale);
  }

  /** The library asks every application for its status items on the way, so the answer is kept, and not waited for long. */
  #menuBars(wanted: number | undefined): Promise<Element[]> {
    if (!this.#bars || this.#bars.pid !== wanted || clock.now() - this.#bars.at > MENU_BAR.keptMs) {
      const found = this.library.ShellSurface.list().then(
        (all) => all.flatMap((one) => (one.kind === 'menu_bar' && one.pid === wanted ? one.asElement() : [])),
        () => [],
      );
      this.#bars = { pid: wanted, at: clock.now(), found };
    }
    return Progress.within(MENU_BAR.waitMs).race(this.#bars.found, () => []);
  }
}
