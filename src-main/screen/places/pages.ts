import type { Place } from '../../../src-shared/permit';
import { clock } from '../../base/clock';
import { setLatest } from '../../base/maps';
import { lacks } from '../../ports/coverage';
import type { AppWindow, Tree, TreeNode, Trees } from '../../ports/device';
import { straightened } from '../query';
import { isEmptyPage, isStartPage, placeOfAddress } from './addresses';
import { addressBarOf, mainPageOf } from './browsers';
import type { Finder } from './documents';

const REMEMBERED = 2000;
/** A browser draws a page and takes on its title up to this long before its tree has it. */
const TREE_LAG_MS = 1500;

/** What a browser's window was last seen to show. */
export interface Page {
  /** A `window` where its site cannot be told. Missing for a page that is nobody's, such as a new tab. */
  place?: Place;
  /** Of the document that was judged. */
  key?: string;
  /** The page's own, which the window's should hold. Missing between two pages. */
  title?: string;
  windowTitle: string;
  at: number;
  /** Since when the window's title has been another page's. */
  oddSince?: number;
  /** Its site is unknown only because the browser was too slow to say. */
  isUnanswered?: boolean;
}

/** Follows which site each browser window shows. The browser says so, and never a page's title or its pixels. */
export class Pages {
  private readonly pages = new Map<string, Page>();
  private readonly addresses = new Map<string, string>();

  constructor(private readonly trees: Trees) {}

  of({ id }: AppWindow): Page | undefined {
    return this.pages.get(id);
  }

  /** Whether its pixels may already be those of a page that has not been judged. */
  isChanging(window: AppWindow): boolean {
    const { oddSince } = this.of(window) ?? {};
    return oddSince !== undefined && clock.now() - oddSince < TREE_LAG_MS;
  }

  async addressOf(documentKey: string): Promise<string | undefined> {
    const address = this.addresses.get(documentKey) ?? (await this.trees.addressOf?.(documentKey));
    // A frame is empty until it has loaded.
    if (address && !isEmptyPage(address)) setLatest(this.addresses, documentKey, address, REMEMBERED);
    return address || undefined;
  }

  /** Given the window with its true title, and its tree as it is now. */
  async note(window: AppWindow, tree: Tree, finder: Finder): Promise<void> {
    const { id, app, title: windowTitle } = window;
    const last = this.of(window);
    const shown = tree.root && !tree.absent ? mainPageOf(tree.root) : undefined;
    const address = shown && (await this.addressOf(shown.key));
    const main = shown && !address && (await this.isPassing(shown)) ? undefined : shown;
    const bar = tree.root && !this.trees.addressOf ? addressBarOf(tree.root) : undefined;
    // Where only the address bar tells, it holds what is being typed for as long as it has the keyboard.
    const told = address ?? (bar?.states.includes('focused') ? undefined : bar?.value);
    const isNobodys = told !== undefined && (isEmptyPage(told) || isStartPage(told));
    const site = told === undefined ? undefined : placeOfAddress(told);
    const at = clock.now();
    // Chromium's tree has no page between two of them, nor while its find bar or a page's dialog has the keyboard.
    const isSame = last?.windowTitle === windowTitle;
    const isRecent = !isSame || at - (last.oddSince ?? at) < TREE_LAG_MS;
    const isBetween = !site && last && (tree.absent ? isSame : bar !== undefined || (!main && isRecent));
    const named = site?.kind === 'file' ? (await finder.locate(site.name)).place : site;
    const place = isNobodys
      ? undefined
      : isBetween
        ? last.place
        : (named ?? { kind: 'window' as const, name: app, id });
    const title = place?.kind === 'window' || bar ? windowTitle : main ? main.name : isSame ? last.title : undefined;
    const isOdd = title === undefined || !holdsTitle(windowTitle, title);
    const oddSince = isOdd ? (isSame ? (last.oddSince ?? at) : at) : undefined;
    const isSlow =
      tree.absent === 'frozen' ||
      lacks(tree.coverage, 'out-of-time') ||
      (shown !== undefined && !!this.trees.addressOf);
    const isUnanswered = place?.kind === 'window' && isSlow;
    this.pages.set(id, { place, key: main?.key, title, windowTitle, at, oddSince, isUnanswered });
  }

  /** Whether a document has no address only because it has just been made, or has gone since it was read. */
  private async isPassing({ key, children }: TreeNode): Promise<boolean> {
    if (!this.trees.addressOf) return false;
    return children.length === 0 || !(await this.trees.refresh(key).catch(() => undefined));
  }
}

/** Browsers cut a long title short. */
export function holdsTitle(text: string, title: string): boolean {
  return straightened(text).includes(straightened(title).trim().slice(0, 60));
}
