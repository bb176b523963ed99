import type { Place } from '../../../src-shared/permit';
import { baseName, isPath, isWithin, pathsLike } from '../../base/paths';
import type { AppWindow, TreeNode } from '../../ports/device';
import type { Withheld } from '../control';
import { outermost } from './browsers';
import type { Finder } from './documents';
import type { LivePermit } from './live-permit';
import { standIn } from './veil';

/** The folder that a file chooser shows, and the one that it came up in. */
export interface Chooser {
  folder: Place;
  first?: Place;
  /** It has stopped naming the folder, so its list may be of recent files or of what a search found. */
  isAway: boolean;
}

/** Follows which folder each file chooser shows, and keeps from view the names in one that the task has no use for. */
export class Choosers {
  /** The choosers without a tree in which the last input has named a file, by their windows' ids. */
  readonly named = new Set<string>();
  private readonly dialogs = new Map<string, { said: string; folder?: Place; first?: Place }>();

  constructor(
    private readonly permit: LivePermit,
    private readonly finder: Finder,
  ) {}

  /** Missing for any other dialog, and for a chooser that does not say where it is. */
  of({ id }: AppWindow): Chooser | undefined {
    const { said, folder, first } = this.dialogs.get(id) ?? {};
    return folder && { folder, first, isAway: said === '' };
  }

  async veiled(window: AppWindow, root: TreeNode): Promise<{ root: TreeNode; withheld: Withheld[] }> {
    await this.note(window, root);
    const chooser = this.of(window);
    const withheld: Withheld[] = [];
    if (!chooser || (await this.isAtHand(chooser))) return { root, withheld };
    const visit = (node: TreeNode): TreeNode => {
      if (!isFileList(node)) return { ...node, children: node.children.map(visit) };
      withheld.push({ node, place: chooser.folder });
      return standIn(node);
    };
    return { root: visit(root), withheld };
  }

  /** While a field for a path stands in place of the folder's name, the chooser is still where it was. */
  private async note({ id }: AppWindow, root: TreeNode): Promise<void> {
    const last = this.dialogs.get(id);
    const trail = trailIn(root);
    const said = trail.join('\n');
    if (last?.said === said) return;
    const folder = trail.length === 0 ? last?.folder : await this.folderAt(trail);
    this.dialogs.set(id, { said, folder, first: last ? last.first : folder });
  }

  private async folderAt(trail: readonly string[]): Promise<Place | undefined> {
    const name = trail.at(-1);
    if (name === undefined) return undefined;
    const { place: home } = await this.finder.locate('~');
    const homeAt = trail.findIndex((one) => one === baseName(home.name) || one === 'Home');
    const after = (index: number): string => trail.slice(index + 1).join('/');
    // A row of buttons begins with an arrow, and then has the home folder or the disk.
    const path = isPath(name) ? name : homeAt >= 0 ? `~/${after(homeAt)}` : after(1) && `/${after(1)}`;
    const { place } = path ? await this.finder.locate(path) : {};
    if (place?.kind === 'folder') return place;
    // A long row has lost its beginning, and some choosers give the name alone.
    const end = trail.length > 1 ? trail.slice(1) : trail;
    const namesakes = (await this.finder.namesakes(name, 'folder')).map((one) => one.place);
    const fitting = namesakes.filter((one) => one.name.endsWith(pathsLike(one.name).join(...end)));
    return fitting.find((one) => this.permit.accessTo(one)) ?? fitting[0];
  }

  /** It is permitted, or on the way to a place that is, or where the application itself began. */
  private async isAtHand({ folder, first }: Chooser): Promise<boolean> {
    if (this.permit.accessTo(folder) || this.permit.isOnTheWay(folder)) return true;
    const { place: home } = await this.finder.locate('~');
    return [home, first ?? home].some(({ name }) => isWithin(name, folder.name));
  }
}

/** The names of the folders down to the one that is shown, or its path alone. */
function trailIn(root: TreeNode): string[] {
  if (outermost(root, isFileList).length === 0) return [];
  // Windows has it in the name of a tool bar, and Qt and macOS in a combo box.
  for (const { role, name, value = '' } of outermost(root, ({ role }) => role === 'toolbar' || role === 'combobox')) {
    const written = role === 'toolbar' ? /^[^:]+: (.+)$/.exec(name)?.[1] : value;
    if (written && (role === 'toolbar' || /^(where|look in|save in)\b/i.test(name))) return [written];
  }
  // GTK has a row of buttons, of which one is down.
  const isDown = ({ role, states }: TreeNode): boolean => role === 'button' && states.includes('pressed');
  const [bar] = outermost({ ...root, children: [root] }, ({ children }) => children.some(isDown));
  const down = bar?.children.find(isDown);
  if (!bar || !down) return [];
  return bar.children
    .filter(({ role, bounds }) => role === 'button' && bounds.y === down.bounds.y && bounds.x <= down.bounds.x)
    .sort((a, b) => a.bounds.x - b.bounds.x)
    .map(({ name }) => name);
}

/** The list of places at a chooser's side has no columns. */
function isFileList({ role, children }: TreeNode): boolean {
  const isHeader = (one: TreeNode): boolean => one.role === 'columnheader';
  const hasColumns = (): boolean => children.some((one) => isHeader(one) || one.children.some(isHeader));
  return role === 'table' || (/^(list|listbox|tree)$/.test(role) && hasColumns());
}
