import { clock } from '../base/clock';
import type { AppWindow } from '../ports/device';
import { type Control, pageOf, type WindowView } from '../screen/control';
import { newPageDeafMs } from './quirks/firefox';

/**
 * A browser stops being busy before its tree has the next page, and in between it may have none. No such wait can be
 * for good: the old page stays after a download, and some pages never finish loading.
 */
const PATIENCE_MS = 1000;

interface Page {
  /** Missing between two pages. */
  key: string | undefined;
  seenAt: number;
  /** If it is busy after that, it is being left. */
  hasLoaded: boolean;
  readyAt: number;
}

/** Follows the page in each browser window, as what is entered while one replaces another is lost. */
export class PageChanges {
  private readonly pages = new Map<string, Page>();

  affects(control: Control): boolean {
    const document = pageOf(control);
    return document !== undefined && this.follow(control.window, document);
  }

  /** Whether the window's page may not be all there. It is known only of a window whose page was a target before. */
  isUnderWay({ window, controls }: WindowView): boolean {
    const known = this.pages.get(window.id);
    if (!known) return false;
    const documents = controls.filter(({ role }) => role === 'document');
    return this.follow(window, documents.find(({ key }) => key === known.key) ?? documents[0]);
  }

  private follow(window: AppWindow, document: Control | undefined): boolean {
    const now = clock.now();
    let page = this.pages.get(window.id);
    if (!page || page.key !== document?.key) {
      page = { key: document?.key, seenAt: now, hasLoaded: false, readyAt: now + PATIENCE_MS };
      this.pages.set(window.id, page);
    }
    const isLoading = document?.states.includes('busy') ?? true;
    if (isLoading && page.hasLoaded) page.readyAt = now + PATIENCE_MS;
    if (!isLoading && !page.hasLoaded) {
      page.hasLoaded = true;
      page.readyAt = page.seenAt + newPageDeafMs(window);
    }
    return now < page.readyAt;
  }
}
