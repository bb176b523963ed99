import { Failure } from '../../src-shared/failure';
import { contains, type Point } from '../../src-shared/geometry';
import { blocked } from '../grounding/blocklist';
import { CELL_NAME, type Control, controlAt, isSheetCell, nameOf, type WindowView } from '../grounding/control';
import { identityOf } from '../grounding/mark-ids';
import { match, nearness, windowsNamed } from '../grounding/query';
import type { Sight } from '../grounding/sight';
import type { AppWindow } from '../ports/device';
import { isPoint, type Query, type Target } from './arguments';
import type { Front } from './front';

export interface Found {
  /** Best first when the query has `near`; otherwise by window, topmost first, and in reading order. */
  controls: Control[];
  /** For a query with `near`: how far each is. */
  distances?: number[];
  /** The windows that were searched last. */
  views: WindowView[];
  /** A better match may still be on its way: this one is partial, or in another application. */
  doubtful: boolean;
  isElsewhere?: boolean;
}

/** `showing` is quick. `if-missing` looks at what is scrolled away when nothing fits; `if-inexact` also for a better fit. */
export type Depth = 'showing' | 'if-missing' | 'if-inexact' | 'all';

/** One look for a target, with no waiting. */
export class Search {
  constructor(
    private readonly sight: Sight,
    private readonly front: Front,
  ) {}

  issue(id: number): void {
    this.sight.ids.issued.add(id);
  }

  async once(target: Target, depth: Depth, signal: AbortSignal): Promise<Found> {
    if (typeof target === 'number') return this.byId(target, signal);
    return isPoint(target) ? this.byPoint(target, signal) : this.byQuery(target, depth, signal);
  }

  /** The same control as it is now. */
  async again(control: Control, signal: AbortSignal): Promise<Found> {
    return this.byIdentity(identityOf(control), control.window.id, control.name, signal);
  }

  private async byId(id: number, signal: AbortSignal): Promise<Found> {
    const known = this.sight.ids.issued.has(id) ? this.sight.ids.recall(id) : undefined;
    if (!known)
      throw new Failure(
        'script',
        'unknown-mark',
        `There is no mark ${id} in this run.`,
        'Use an id from the latest list, or a query.',
      );
    return this.byIdentity(known.identity, known.windowId, known.name, signal);
  }

  private async byIdentity(identity: string, windowId: string, name: string, signal: AbortSignal): Promise<Found> {
    for (const extent of ['showing', 'all'] as const) {
      const view = await this.sight.viewOf(windowId, { extent }, signal);
      if (!view) break;
      const key = identity.split('\n')[0];
      const control =
        view.controls.find((one) => (one.key === key || !one.parent) && identityOf(one) === identity) ??
        (await this.farCell(view, name));
      if (control) return { controls: [control], views: [view], doubtful: false };
    }
    return { controls: [], views: [], doubtful: false };
  }

  private async byPoint(point: Point, signal: AbortSignal): Promise<Found> {
    const [stack, screen] = await Promise.all([this.sight.stack(), this.sight.device.screen.bounds()]);
    if (!contains(screen, point)) {
      throw new Failure(
        'script',
        'off-screen',
        `The point ${point.x},${point.y} is not on the ${screen.width}x${screen.height} screen.`,
        'For a place in an observation, use at(x, y).',
      );
    }
    const top = stack.find(({ state, frame }) => state !== 'hidden' && contains(frame, point));
    if (top && this.sight.blocklist.hasWindow(top, stack)) throw blocked(top.app);
    const popup = top?.kind === 'popup' ? top : undefined;
    const ownerId = popup ? (popup.owner ?? stack.find(({ state }) => state === 'focused')?.id) : top?.id;
    const view = ownerId === undefined ? undefined : await this.sight.viewOf(ownerId, {}, signal);
    return { controls: view ? [controlAt(view, point, popup?.id)] : [], views: view ? [view] : [], doubtful: false };
  }

  private async byQuery(query: Query, depth: Depth, signal: AbortSignal): Promise<Found> {
    const { window: title, name, role, near } = query;
    const anchors = near === undefined ? undefined : await this.anchors(near, title, depth, signal);
    const needsAll =
      depth === 'all' || query.nth !== undefined || anchors?.some(({ presence }) => presence === 'scrolled');
    const extents = needsAll
      ? (['all'] as const)
      : depth === 'showing'
        ? (['showing'] as const)
        : (['showing', 'all'] as const);
    let best: Found | undefined;
    let searched: WindowView[] = [];

    for (const [stage, pick] of this.stages(title, anchors).entries()) {
      let isWhole = false;
      for (const extent of extents) {
        if (isWhole) break;
        const { views } = await this.sight.scan({ pick, extent }, signal);
        isWhole = views.every((view) => view.isWhole);
        if (stage === 0) searched = views;
        const matches = match(
          views.flatMap((view) => view.controls),
          { role, name },
        );
        const isCellQuery = !matches.exact && name !== undefined && (role ?? 'cell') === 'cell';
        for (const view of isCellQuery ? views : []) {
          const cell = await this.farCell(view, name ?? '');
          if (cell) return { controls: [cell], views, doubtful: false };
        }
        if (matches.controls.length === 0) continue;
        const found = {
          ...ranked(matches.controls, anchors, query),
          views,
          doubtful: stage > 0 || !matches.exact,
          isElsewhere: stage > 0,
        };
        if (matches.exact) return found;
        if (!best || isOnlyPixels(best)) best = found;
        if (depth === 'if-missing') break;
      }
      // Part of a line of pixels, such as a terminal's echo of this very script, is the weakest of matches.
      if (best && !isOnlyPixels(best)) break;
      // The application in front may well have it, and is too busy to say.
      if (searched.some(({ absent }) => absent === 'frozen')) break;
    }
    return best ?? { controls: [], views: searched, doubtful: false };
  }

  private stages(title: string | undefined, anchors: Control[] | undefined): ((windows: AppWindow[]) => AppWindow[])[] {
    if (anchors) return [(windows) => windows.filter(({ id }) => anchors.some(({ window }) => window.id === id))];
    if (title !== undefined) return [(windows) => windowsNamed(windows, title)];
    return [
      (windows) => this.front.among(windows),
      (windows) => {
        const inFront = this.front.among(windows);
        return windows.filter((window) => window.state !== 'hidden' && !inFront.includes(window));
      },
    ];
  }

  private async anchors(
    near: Target,
    title: string | undefined,
    depth: Depth,
    signal: AbortSignal,
  ): Promise<Control[]> {
    const isQuery = typeof near === 'object' && !isPoint(near);
    const { controls } = await this.once(isQuery ? { window: title, ...near } : near, depth, signal);
    if (typeof near === 'number' || !isPoint(near)) return controls;
    // The point itself, or what lies there would be passed over as not being near itself.
    return controls.map((control) => ({ ...control, key: 'point', bounds: { ...near, width: 1, height: 1 } }));
  }

  /** A spreadsheet lists only the cells that show, but gives any other when asked for its place. */
  private async farCell(view: WindowView, name: string): Promise<Control | undefined> {
    const [, letters, row] = CELL_NAME.exec(name.toUpperCase()) ?? [];
    const table = letters === undefined ? undefined : view.controls.find(isSheetCell)?.parent;
    if (!table || letters === undefined) return undefined;
    const column = Array.from(letters).reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    const node = await this.sight.device.trees.cell(table.key, Number(row) - 1, column - 1);
    return node && this.sight.adopt(node, table);
  }

  describe(target: Target): string {
    if (typeof target !== 'number') return JSON.stringify(target);
    const known = this.sight.ids.recall(target);
    return known ? `mark ${target} (${nameOf(known)})` : `mark ${target}`;
  }
}

function isOnlyPixels({ controls }: Found): boolean {
  return controls.every(({ source }) => source === 'pixels');
}

const LABELLED = /^(textbox|spinbutton|combobox|listbox|checkbox|radio|switch|slider)$/;

function ranked(
  controls: Control[],
  anchors: Control[] | undefined,
  { near, nth }: Query,
): Pick<Found, 'controls' | 'distances'> {
  // An element is not near itself, but a field is near its own label, whose text it has for a name.
  const isByLabel = typeof near === 'object' && !isPoint(near) && near.role === undefined;
  const scored = controls
    .filter((control) => (isByLabel && LABELLED.test(control.role)) || !anchors?.some(({ key }) => key === control.key))
    .map((control) => ({
      control,
      distance: anchors ? Math.min(...anchors.map((anchor) => nearness(control, anchor))) : 0,
    }))
    .sort((a, b) => a.distance - b.distance);
  const chosen = nth === undefined ? scored : [scored.at(nth) ?? []].flat();
  return {
    controls: chosen.map(({ control }) => control),
    distances: anchors && chosen.map(({ distance }) => distance),
  };
}
