import type { Role } from '../../../src-shared/elements';
import { area, intersect, type Rect } from '../../../src-shared/geometry';
import type { Gap } from '../../ports/coverage';
import { type AppWindow, type TreeNode, type Undisturbed, VALUE_LIMIT } from '../../ports/device';
import { type Accessible, NO_BOUNDS } from './accessible';
import { describe, isDateField, tidy } from './description';
import { type Probe, probe, type Trust } from './freshness';
import { leftoversAmong } from './leftovers';
import { mayHideRows, readLongList } from './long-list';
import { offersToStop } from './pages';
import { isTextDocument, paragraphsBeyond } from './paragraphs';
import { type Budget, ifUnanswered, Unanswered } from './peer';
import { place, type Placement, unplace } from './placement';
import { popupOf } from './popups';
import { COLLECTIONS, ITEMS, LEAVES, OPAQUE, roleOf, roles, type Setting, settingInside } from './roles';
import { COMPOSED, descendants, keyByContent, keyByName, shape } from './shape';
import { readSheet, SHEET_CELLS } from './sheet';
import { passageOf } from './text';

/** Up to this many children are each looked at. Beyond it, those in view are searched for. */
const MANY = 1000;
const MANY_ROWS = 64;
const MANY_PARAGRAPHS = 20;
/** More than these cannot be read in the time that a patient reading has. */
const MOST_CHILDREN = 50_000;
const AT_ONCE = 256;
/** How deep, and through how few children, a scrolled-out part of a page is searched for something pinned. */
const PEEK_DEPTH = 4;
const PEEK_WIDTH = 8;
/** A list that makes up its rows draws them, and holds no widgets. */
const DRAWN_IN_ROWS: Role[] = [...ITEMS, 'checkbox', 'img', 'text', 'columnheader', 'rowheader'];
const IN_TEXT: Role[] = ['paragraph', 'heading'];
const HOLDS_LOOSE_TEXT = roles('document', 'dialog', 'group', 'form', 'tabpanel');

/** What a node takes over from those above it. */
export interface Surroundings {
  budget: Budget;
  window: Accessible;
  placement: Placement;
  /** Where LibreOffice's own widgets lie, when that differs from the GTK widgets among them. */
  drawnPlacement?: Placement;
  clip: Rect;
  popup?: AppWindow;
  parent?: { role: Role; extents: Rect; scrolls: boolean };
  setting: Setting;
  trust: Trust;
  /** What is out of view here is scrolled away, not closed. `rows` may have no place meanwhile. */
  scrolls?: 'pane' | 'rows';
  /** The reused row that it belongs to. */
  row?: Accessible;
  peek?: number;
}

/** How a node was last read, which is what it takes to read it again alone. */
export interface Sighting {
  node: TreeNode;
  around: Surroundings;
  placement: Placement;
  popups: readonly AppWindow[];
}

export interface Scope {
  popups: readonly AppWindow[];
  /** The time for what is scrolled away. Without it, that is left out. */
  spare?: Budget;
  /** Lists every row of a long list, and not only those near its view. */
  isPatient?: boolean;
  /** Reads this node, and no more of what it holds than it takes to name it. */
  only?: Accessible;
  sightings?: WeakMap<Accessible, Sighting>;
  undisturbed?: Undisturbed;
}

/** One reading of a tree. */
export class Walk {
  readonly omissions = new Set<string>();
  readonly popupsFound = new Set<AppWindow>();
  readonly sheets: Accessible[] = [];
  /** Calc's formula bar, which is the one panel that calls itself dead and still answers. */
  inputLine?: Accessible;
  /** Something was passed over that may only be scrolled away. */
  private passedOver = false;
  private isLate = false;
  private readonly unlisted: Gap[] = [];

  constructor(private readonly scope: Scope) {}

  get gaps(): Gap[] {
    const { spare } = this.scope;
    const isScrolled = this.passedOver && !spare;
    return [
      ...(isScrolled ? [{ why: 'scrolled' } as const] : []),
      ...(this.isLate ? [{ why: 'out-of-time' } as const] : []),
      ...this.unlisted,
    ];
  }

  visit(object: Accessible, around: Surroundings): Promise<TreeNode | undefined> {
    return this.read(object, around).catch((error: unknown) => this.runOutOfTime(error, around.budget));
  }

  private runOutOfTime(error: unknown, budget: Budget): undefined {
    ifUnanswered(error);
    this.isLate = true;
    const what = budget === this.scope.spare ? 'all that is scrolled out of view' : 'every control';
    this.omissions.add(`There was no time to list ${what}.`);
    return undefined;
  }

  async read(object: Accessible, outer: Surroundings): Promise<TreeNode | undefined> {
    const { spare, popups } = this.scope;
    const { toolkit, isBrowser, usesGtk3 } = object.app;
    const reachesOut = spare !== undefined && outer.scrolls !== undefined;
    // An open menu shows what was hidden, outside its window.
    const undisturbed = popups.length === 0 ? this.scope.undisturbed : undefined;
    const found = await probe(object, outer, reachesOut && !spare.over, undisturbed);
    if (reachesOut && spare.over && !found.extents) this.runOutOfTime(new Unanswered(), spare);
    if (!found.showing && usesGtk3 && outer.parent?.scrolls && found.states.has('visible')) {
      // A viewport that has scrolled by more than its height believes itself out of view.
      const isViewport = (await object.role(outer.budget)) === 'viewport';
      if (isViewport) Object.assign(found, { showing: true, extents: outer.parent.extents });
    }
    const { states, extents } = found;
    if (toolkit === 'libreoffice' && states.has('defunct') && (await object.role(outer.budget)) === 'panel') {
      this.inputLine = object;
    }
    this.passedOver ||= outer.scrolls !== undefined && !found.showing;
    if (!extents) return outer.peek ? this.peek(object, outer) : undefined;

    const [around, placement] = await this.locate(object, extents, outer);
    const bounds = place(placement, extents);
    // Browsers know what shows, and their boxes need not hold their children.
    // GTK 3 gives no place to a tab that is not drawn, though its page is.
    const needsNoPlace = isBrowser || (usesGtk3 && extents === NO_BOUNDS && outer.parent?.role === 'tablist');
    const isPlaced = needsNoPlace || extents !== NO_BOUNDS;
    const inView = found.showing && (needsNoPlace || !outer.parent || (isPlaced && overlaps(bounds, around.clip)));
    if (!inView) {
      this.passedOver ||= outer.scrolls !== undefined;
      const isRow = outer.scrolls === 'rows' && states.has('selectable');
      const mayLackPlace = outer.scrolls === 'rows' || toolkit === 'gtk3';
      const exists = isRow || (states.has('visible') && (mayLackPlace || area(extents) > 0));
      if (!reachesOut || !exists) return undefined;
      around.budget = spare;
    }

    const description = await describe(around.budget, object, around.setting).catch((error: unknown) => {
      if (object === this.scope.only || !outer.parent) throw error;
      return this.runOutOfTime(error, around.budget);
    });
    // LibreOffice keeps a second, flat menu bar behind the real one.
    if (!description || (description.role === 'menubar' && area(bounds) === 0)) return undefined;
    const node: TreeNode = { key: object.key, ...description, bounds, children: [] };
    // A drop-down list or a list of suggestions, whatever columns it has.
    if (usesGtk3 && around.popup && node.role === 'table') node.role = 'listbox';
    if (!found.showing || !isPlaced) node.states.push('offscreen');
    if (around.popup && around.popup !== outer.popup) node.popup = around.popup.id;
    this.scope.sightings?.set(object, { node, around: outer, placement, popups });

    const isReusedRow = (toolkit === 'gtk4' || toolkit === 'qt') && ITEMS.has(node.role) && !around.row;
    if (isReusedRow) around.row = object;
    const isInToolbar = toolkit === 'chromium' && node.role === 'button' && outer.parent?.role === 'toolbar';
    if (isInToolbar && (await offersToStop(around.budget, object, node.name))) node.states.push('busy');
    const isField = isBrowser && node.role === 'textbox';
    const hasParts = isField && (await isDateField(around.budget, object));
    if (isField && !hasParts && node.value === '') node.value = await richValue(around.budget, object);
    if (hasParts || this.looksInto(object, node, outer)) {
      const children = this.childrenOf(object, node, inside(object, node, found, extents, around), placement);
      node.children = (await children.catch((error: unknown) => this.runOutOfTime(error, around.budget))) ?? [];
    }
    shape(node, toolkit);
    if (isReusedRow) keyByContent(node);
    if (toolkit === 'qt' && node.role === 'tree') object.aliases = keyByName(node, object.aliases);
    return node;
  }

  /** Works out the surface that an object is drawn on, and how its coordinates become the screen's. */
  private async locate(object: Accessible, extents: Rect, outer: Surroundings): Promise<[Surroundings, Placement]> {
    const around = { ...outer };
    const { budget, parent } = outer;
    const { toolkit } = object.app;
    if (toolkit === 'chromium' && (await object.role(budget)) === 'document-web') {
      // Its own widgets are measured in scaled units, and its pages in pixels.
      around.placement = { ...outer.placement, scale: outer.placement.pageScale ?? 1 };
    }
    if (toolkit === 'libreoffice' && parent && (await object.role(budget)) === 'root-pane') {
      // It overlooks its menu bar until the pointer has crossed the window.
      const [x, y] = [parent.extents.x - extents.x, parent.extents.y - extents.y];
      const { scale, x: left, y: top } = outer.placement;
      if (x !== 0 || y !== 0) around.drawnPlacement = { scale, x: left + x * scale, y: top + y * scale };
    }
    if (around.drawnPlacement && (await object.attributes(budget)).toolkit !== 'gtk') {
      return [around, around.drawnPlacement];
    }
    if (this.scope.popups.length > 0 && parent && area(extents) > 0) {
      const role = roleOf(await object.role(budget), await object.states(budget), outer.setting);
      const candidate = { toolkit, role, parentRole: parent.role, extents, placement: around.placement };
      const drawn = popupOf(candidate, this.scope.popups, outer.popup);
      if (drawn && drawn.popup !== outer.popup) {
        this.popupsFound.add(drawn.popup);
        Object.assign(around, drawn, { clip: drawn.popup.bounds });
      }
    }
    return [around, around.placement];
  }

  private looksInto(object: Accessible, { role, name, states }: TreeNode, { parent }: Surroundings): boolean {
    const { toolkit, isBrowser } = object.app;
    if (OPAQUE.has(role) || (object === this.scope.only && !COMPOSED.has(role))) return false;
    const hasPopups = this.scope.popups.length > 0;
    // GTK 4 hangs a popover on the widget that opens it, and keeps a drop-down's choice inside its button.
    if (LEAVES.has(role) && name) return toolkit === 'gtk4' && (hasPopups || parent?.role === 'combobox');
    if (isBrowser && name && (role === 'link' || role === 'option')) return false;
    if (role === 'text') return toolkit === 'firefox' || !name;
    if (role === 'textbox' || role === 'spinbutton') return hasPopups && !isBrowser;
    if (role === 'menuitem' && name) return isBrowser || hasPopups;
    if (role === 'combobox' && isBrowser) return states.includes('expanded') || !states.includes('collapsed');
    return true;
  }

  private async childrenOf(
    object: Accessible,
    node: TreeNode,
    around: Surroundings,
    placement: Placement,
  ): Promise<TreeNode[]> {
    const { budget, parent } = around;
    const { toolkit } = object.app;
    const [count, states] = await Promise.all([object.childCount(budget), object.states(budget)]);
    const looseText =
      toolkit === 'firefox' && HOLDS_LOOSE_TEXT.has(node.role) ? await textIn(budget, object, node) : [];
    if (await isTextDocument(budget, object)) return this.paragraphsOf(object, node, around);
    if (count <= 0 || !parent) return looseText;
    if (count >= SHEET_CELLS && toolkit === 'libreoffice') {
      this.sheets.push(object);
      const { children, omission } = await readSheet(budget, object, parent.extents, placement, this.scope.undisturbed);
      this.omissions.add(omission);
      this.unlisted.push({ why: 'sheet', key: node.key });
      return children;
    }
    const isManaged = states.has('managesDescendants') && COLLECTIONS.has(node.role);
    const label = node.name ? JSON.stringify(node.name.slice(0, 60)) : `a ${node.role}`;
    const isLong = count > (isManaged ? MANY_ROWS : MANY);
    if (isLong && this.scope.isPatient && count <= MOST_CHILDREN)
      return [...looseText, ...(await this.visitEach(object, count, around))];
    if (isLong) {
      const view = unplace(placement, intersect(node.bounds, around.clip) ?? around.clip);
      const visit = (child: Accessible): Promise<TreeNode | undefined> => this.visit(child, around);
      const { children, listed, asked } = await readLongList(budget, { object, count, view, isManaged, visit });
      const [first, last, total] = [listed.first, listed.last, listed.total].map((n) => n.toLocaleString('en'));
      if (asked < count)
        this.unlisted.push({ why: 'too-large', key: node.key, roles: isManaged ? DRAWN_IN_ROWS : undefined });
      if (listed.last < listed.first) this.omissions.add(`None of the ${total} rows of ${label} is listed.`);
      else if (listed.last - listed.first + 1 < listed.total) {
        node.states.push('partial');
        this.omissions.add(`Only rows ${first}-${last} of ${total} are listed in ${label}.`);
      }
      return [...looseText, ...children];
    }
    if (await mayHideRows(budget, object, count)) {
      node.states.push('partial');
      this.unlisted.push({ why: 'virtualised', key: node.key });
      this.omissions.add(`Only the rows near those in view are listed in ${label}; it does not tell how many it has.`);
    }
    const children = await this.visitAll(await object.children(budget), around, PEEK_DEPTH);
    if (toolkit !== 'gtk4') return [...looseText, ...children];
    const leftovers = await leftoversAmong({ budget, object, node, placement }, children);
    this.passedOver ||= leftovers.length > 0;
    if (!this.scope.spare || !COLLECTIONS.has(node.role)) return children.filter((child) => !leftovers.includes(child));
    for (const gone of leftovers.flatMap((row) => [row, ...descendants(row)])) {
      Object.assign(gone, { bounds: NO_BOUNDS, states: [...gone.states, 'offscreen'] });
    }
    return children;
  }

  private async paragraphsOf(document: Accessible, { key }: TreeNode, around: Surroundings): Promise<TreeNode[]> {
    const { isPatient } = this.scope;
    const beyond = await paragraphsBeyond(around.budget, document, isPatient ? Infinity : 1);
    const inView = await this.visitAll(await document.children(around.budget), around, 0);
    if (!beyond || !isPatient) {
      if (!beyond || beyond.before.length + beyond.after.length > 0)
        this.unlisted.push({ why: 'too-large', key, roles: IN_TEXT });
      return inView;
    }
    const nodesOf = (paragraphs: Accessible[]): Promise<TreeNode[]> =>
      Promise.all(
        paragraphs.map(async (paragraph): Promise<TreeNode> => {
          const { states, ...description } = await describe(around.budget, paragraph, around.setting);
          return {
            key: paragraph.key,
            ...description,
            states: [...states, 'offscreen'],
            bounds: NO_BOUNDS,
            children: [],
          };
        }),
      );
    return [...(await nodesOf(beyond.before)), ...inView, ...(await nodesOf(beyond.after))];
  }

  /** Asks for the children one by one, as to ask for so many at once can hang an application. */
  private async visitEach(object: Accessible, count: number, around: Surroundings): Promise<TreeNode[]> {
    const nodes: TreeNode[] = [];
    for (let from = 0; from < count && !this.isLate; from += AT_ONCE) {
      const indices = Array.from({ length: Math.min(AT_ONCE, count - from) }, (_, nth) => from + nth);
      const batch = await Promise.all(indices.map((index) => object.child(around.budget, index)));
      nodes.push(
        ...(await this.visitAll(
          batch.filter((child) => child !== undefined),
          around,
          0,
        )),
      );
    }
    return nodes;
  }

  private async visitAll(all: Accessible[], around: Surroundings, peek: number): Promise<TreeNode[]> {
    // A pinned header comes first in its parent, and a pinned dialog or footer last.
    const peeks = (index: number): boolean => around.scrolls !== undefined && (index < 2 || index === all.length - 1);
    const atEnds = { ...around, peek: all[0]?.app.isBrowser ? peek : 0 };
    const nodes: (TreeNode | undefined)[] = [];
    for (let from = 0; from < all.length; from += AT_ONCE) {
      const batch = all.slice(from, from + AT_ONCE);
      nodes.push(
        ...(await Promise.all(batch.map((child, nth) => this.visit(child, peeks(from + nth) ? atEnds : around)))),
      );
    }
    return nodes.filter((node) => node !== undefined);
  }

  /** Something that is pinned to the page shows, though what holds it has scrolled away. */
  private async peek(object: Accessible, around: Surroundings): Promise<TreeNode | undefined> {
    const count = await object.childCount(around.budget);
    if (count <= 0 || count > PEEK_WIDTH) return undefined;
    const all = await object.children(around.budget);
    const children = await this.visitAll(all, { ...around, peek: 0 }, (around.peek ?? 0) - 1);
    const [first] = children;
    return first && { key: object.key, role: 'generic', name: '', states: [], bounds: first.bounds, children };
  }
}

/** A container may be flat, and still hold something. */
function overlaps(bounds: Rect, clip: Rect): boolean {
  return intersect({ ...bounds, width: bounds.width || 1, height: bounds.height || 1 }, clip) !== undefined;
}

function inside(object: Accessible, node: TreeNode, found: Probe, extents: Rect, around: Surroundings): Surroundings {
  const { isBrowser } = object.app;
  const scrolls = node.states.includes('scrollable');
  const next = { ...around, parent: { role: node.role, extents, scrolls }, peek: 0 };
  next.setting = settingInside(node.role, around.setting);
  if (scrolls) {
    next.scrolls ??= 'pane';
    next.clip = intersect(node.bounds, around.clip) ?? around.clip;
  }
  // Qt's scroll areas are not marked as such, but what it hides is not visible either.
  if (object.app.toolkit === 'qt') next.scrolls ??= 'pane';
  if (!isBrowser && COLLECTIONS.has(node.role)) next.scrolls = 'rows';
  if (isBrowser && around.popup && node.role === 'listbox') next.scrolls ??= 'pane';
  // A closed menu's entries are not scrolled away.
  if (!isBrowser && (node.role === 'menuitem' || node.role === 'combobox')) next.scrolls = undefined;
  if (around.trust === 'nothing' || found.states.has('managesDescendants')) next.trust = 'nothing';
  else if (isBrowser && (node.role === 'document' || around.trust === 'everything' || around.scrolls)) {
    // When a box changes, what lies in it may go out of view without moving.
    next.trust = found.moved ? 'names' : 'everything';
  }
  return next;
}

/** A page's editor keeps its text in paragraphs. A long one is left to be read on request. */
async function richValue(budget: Budget, editor: Accessible): Promise<string | undefined> {
  const count = await editor.childCount(budget);
  if (count > MANY_PARAGRAPHS) return undefined;
  return count > 0 ? (await passageOf(budget, editor)).text.slice(0, VALUE_LIMIT) : '';
}

/** Firefox has no nodes for text, so text that lies directly in a container gets one. */
async function textIn(budget: Budget, object: Accessible, { key, bounds }: TreeNode): Promise<TreeNode[]> {
  const name = (await object.offers(budget, 'Text')) ? tidy(await object.text(budget, VALUE_LIMIT)) : '';
  return name ? [{ key: `${key}#text`, role: 'text', name, states: [], bounds, children: [] }] : [];
}
