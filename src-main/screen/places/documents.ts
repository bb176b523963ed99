import type { Place } from '../../../src-shared/permit';
import { clock } from '../../base/clock';
import { baseName, isFileName, isPath, isWithin, partsOfTitle, pathsLike } from '../../base/paths';
import type { AppWindow } from '../../ports/device';
import { normalise } from '../query';
import type { LivePermit } from './live-permit';

const FILE_MANAGERS = /\b(thunar|nautilus|dolphin|nemo|caja|pcmanfm|finder|explorer|file manager)\b|^files$/i;

/** A file or folder, with its links followed. */
export interface Whereabouts {
  place: Place;
  /** Missing when there is no such file. */
  modified?: number;
}

/** What the disk says of the files that windows and users name. */
export interface Finder {
  locate(path: string): Promise<Whereabouts>;
  /** The files of that name, or the folders, as far as a short search of the user's folders finds them. */
  namesakes(name: string, kind?: 'file' | 'folder'): Promise<Whereabouts[]>;
}

/** The path or the name of the file or folder that a title names. */
export function documentIn(title: string): string | undefined {
  const parts = partsOfTitle(title).map((part) => part.replace(/ (\([^/\\()]*\)|\[[^\]]*\])$/, ''));
  const [, name, folder] = /^(.+) \(([^()]+)\)$/.exec(parts[0] ?? '') ?? [];
  if (name && folder && isPath(folder)) return pathsLike(folder).join(folder, name);
  return parts.find(isPath) ?? parts.find(isFileName);
}

/**
 * Tells from titles which file a window shows. An application that is permitted keeps the documents that it had open,
 * and those that the run has written. Any other that it opens is a place of its own.
 */
export class Documents {
  private readonly began = clock.date();
  private readonly atStart: Set<string>;
  private readonly managersAtStart: AppWindow[];
  private readonly found = new Map<string, Promise<Whereabouts[]>>();
  private readonly opened = new Map<string, { place: Place; title: string }>();

  constructor(
    private readonly permit: LivePermit,
    private readonly finder: Finder,
    windows: readonly AppWindow[],
  ) {
    this.managersAtStart = windows.filter(({ app, kind }) => kind === 'normal' && FILE_MANAGERS.test(app));
    this.atStart = new Set(windows.flatMap(({ title }) => documentIn(title) ?? []));
  }

  /** `open` has brought up this window. Unless it is known to be the file's own, its title must say so. */
  noteOpened({ id, title }: AppWindow, place: Place, isOwn: boolean): void {
    if (isOwn || names(title, place)) this.opened.set(id, { place, title });
  }

  /** Any of these lets the window be seen. The first is the one to ask for. */
  async placesOf(window: AppWindow, app: Place): Promise<Place[]> {
    if (FILE_MANAGERS.test(window.app)) return this.placesOfManager(window, app);
    const { id, title } = window;
    const document = documentIn(title);
    const opened = this.opened.get(id);
    const own = opened && (opened.title === title || names(title, opened.place)) ? [opened.place] : [];
    if (document === undefined) return [app, ...own];
    const isOld = this.atStart.has(document);
    if (!isPath(document) && own.length > 0) return isOld ? [app, ...own] : own;
    const files = await this.filesCalled(document);
    const places = files.map(({ place }) => place);
    const isWritten = files.every(({ modified = 0 }) => modified > this.began);
    if (isOld || isWritten) return [app, ...places];
    // A name that several files have may be any of them, unless the permit says which is meant.
    return places;
  }

  /** The file that a window shows, where that is beyond doubt. */
  async shownBy({ title }: AppWindow): Promise<Place | undefined> {
    const document = documentIn(title);
    const [file, other] = document === undefined ? [] : await this.filesCalled(document);
    return other || file?.place.kind !== 'file' ? undefined : file.place;
  }

  /** A file manager keeps the folders that it had open with all below them, and those on the way to a permitted one. */
  private async placesOfManager(window: AppWindow, app: Place): Promise<Place[]> {
    const foldersIn = async ({ title }: AppWindow): Promise<Place[]> => {
      const parts = partsOfTitle(title);
      return (await this.filesCalled(parts.find(isPath) ?? parts[0] ?? '', 'folder')).map(({ place }) => place);
    };
    const folders = await foldersIn(window);
    if (folders.length === 0 || !this.permit.accessTo(app)) return [app, ...folders];
    const old = (await Promise.all(this.managersAtStart.map(foldersIn))).flat();
    const isAtHand = (folder: Place): boolean =>
      old.some(({ name }) => isWithin(folder.name, name)) || this.permit.isOnTheWay(folder);
    return folders.some(isAtHand) ? [app, ...folders] : folders;
  }

  private filesCalled(document: string, kind: 'file' | 'folder' = 'file'): Promise<Whereabouts[]> {
    const key = `${this.permit.version} ${kind} ${document}`;
    const found = this.found.get(key) ?? this.find(document, kind);
    this.found.set(key, found);
    return found;
  }

  private async find(document: string, kind: 'file' | 'folder'): Promise<Whereabouts[]> {
    const files = isPath(document) ? [await this.finder.locate(document)] : await this.finder.namesakes(document, kind);
    return files.filter(({ modified }) => modified !== undefined);
  }
}

function names(title: string, { name }: Place): boolean {
  const words = (text: string): string => ` ${normalise(text).replace(/[^\p{L}\p{N}]+/gu, ' ')} `;
  const document = documentIn(title);
  if (document !== undefined && isFileName(baseName(document))) return baseName(document) === baseName(name);
  return words(title).includes(words(pathsLike(name).parse(name).name));
}
