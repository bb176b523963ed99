import { createHash } from 'node:crypto';
import type { Role } from '../../../src-shared/elements';
import { area, intersect, type Rect } from '../../../src-shared/geometry';
import { type Coverage, type Extent, type Gap, lacking } from '../../ports/coverage';
import type { AppWindow, TreeNode } from '../../ports/device';
import { LEAVES, OPAQUE, roles, type Setting, settingInside } from '../atspi/roles';
import type { Part } from './part';
import { likeness } from './xa11y';

const LIMITS = { nodes: 5000, patientNodes: 60_000, depth: 80, atOnce: 6 };
const POPUP_ROLES = roles('menu', 'list', 'listbox', 'tooltip', 'window', 'group', 'generic');
/** Their names are what they show at the moment. */
const RENAMED = roles('text', 'status', 'combobox', 'progressbar');
const CHOICES: Partial<Record<Role, Role>> = {
  menu: 'listbox',
  list: 'listbox',
  menuitem: 'option',
  listitem: 'option',
};

/** A window, with what the walk has to know of the others. */
export interface Stage {
  window: AppWindow;
  /** Its own. */
  popups: AppWindow[];
  /** The frames of its application's other windows. */
  others: Rect[];
}

/**
 * The library gives a control no identity, so its key is its path: each step is what the control is and is called,
 * and its place among those siblings that are the same in that.
 */
export function keyed(parentKey: string, children: readonly Part[]): [key: string, part: Part][] {
  const counts = new Map<string, number>();
  return children.map((part) => {
    const traits = JSON.stringify([part.role, part.identity, RENAMED.has(part.role) ? '' : part.name]);
    const nth = counts.get(traits) ?? 0;
    counts.set(traits, nth + 1);
    return [`${parentKey}/${createHash('sha1').update(`${traits}${nth}`).digest('base64url').slice(0, 7)}`, part];
  });
}

export function nodeOf(key: string, { role, name, hint, value, states, bounds }: Part): TreeNode {
  const shown = states.includes('password') ? undefined : value?.replace(/\r\n?/g, '\n');
  const optional = { ...(hint && { hint }), ...(shown !== undefined && { value: shown }) };
  return { key, role, name, ...optional, states: [...states], bounds, children: [] };
}

interface Visit {
  node: TreeNode;
  part: Part;
  clip: Rect | undefined;
  setting: Setting;
  depth: number;
}

/** Reads breadth first until the deadline, and never waits past it for an answer. */
export class Walk {
  /** Every part that was met, by key. */
  readonly parts = new Map<string, Part>();
  /** The popups that something was found in. */
  readonly filled = new Set<string>();
  /** Nothing is remembered between readings, so what runs out of time once always will, and is too large. */
  private readonly reasons = new Set<Gap['why']>();
  hasAnswered = false;
  /** Questions that were given up on, each of which keeps a thread. */
  unanswered = 0;

  constructor(
    private readonly stage: Stage,
    private readonly extent: Extent,
    private readonly deadline: number,
  ) {}

  get coverage(): Coverage {
    return lacking(...this.reasons);
  }

  get isCutShort(): boolean {
    return this.reasons.has('too-large');
  }

  private get isFull(): boolean {
    return this.parts.size >= (this.extent === 'everything' ? LIMITS.patientNodes : LIMITS.nodes);
  }

  async inTime<T>(work: Promise<T>): Promise<T | 'late'> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<'late'>((resolve) => {
      timer = setTimeout(resolve, Math.max(0, this.deadline - performance.now()), 'late');
    });
    const result = await Promise.race([work, late]).finally(() => clearTimeout(timer));
    if (result === 'late') {
      this.unanswered++;
      this.reasons.add('too-large');
    }
    return result;
  }

  async from(key: string, part: Part, clip: Rect | undefined): Promise<TreeNode> {
    const root = nodeOf(key, part);
    this.parts.set(key, part);
    const queue: Visit[] = [{ node: root, part, clip, setting: settingInside(part.role, 'plain'), depth: 0 }];
    const running = new Set<Promise<unknown>>();
    while (queue.length > 0 || running.size > 0) {
      const isSpent = performance.now() >= this.deadline || this.isFull;
      if (isSpent && queue.splice(0).length > 0) this.reasons.add('too-large');
      for (const visit of queue.splice(0, LIMITS.atOnce - running.size)) {
        const work: Promise<unknown> = this.expand(visit).then((more) => (queue.push(...more), running.delete(work)));
        running.add(work);
      }
      if (running.size > 0) await Promise.race(running);
    }
    return root;
  }

  private async expand({ node, part, clip, setting, depth }: Visit): Promise<Visit[]> {
    // A control that has gone in the meantime is no reason to lose the rest.
    const children = await this.inTime(part.children().catch(() => []));
    if (children === 'late') return [];
    this.hasAnswered = true;
    if (children.some(({ role }) => role === 'scrollbar') && !node.states.includes('scrollable'))
      node.states.push('scrollable');
    const clips = node.states.includes('scrollable') && area(node.bounds) > 0;
    const pane = clips && clip ? (intersect(clip, node.bounds) ?? clip) : clip;
    const visits: Visit[] = [];
    for (const [key, child] of keyed(node.key, children)) {
      const inner = nodeOf(key, child);
      if (setting === 'choices') inner.role = CHOICES[inner.role] ?? inner.role;
      const popup = this.popupOf(child);
      // A menu is drawn outside the pane that it hangs in, and macOS's menu bar outside the window.
      const within = popup?.bounds ?? (child.role === 'menubar' || child.role === 'menu' ? undefined : pane);
      if (this.isApart(child)) continue;
      if (this.extent === 'showing' && !isShowing(child, within)) {
        this.reasons.add('scrolled');
        continue;
      }
      if (this.isFull) {
        this.reasons.add('too-large');
        break;
      }
      if (popup) this.filled.add((inner.popup = popup.id));
      this.parts.set(key, child);
      node.children.push(inner);
      const isField = child.role === 'textbox';
      if (isField || OPAQUE.has(child.role) || (LEAVES.has(child.role) && child.name !== '')) continue;
      if (depth >= LIMITS.depth) this.reasons.add('too-large');
      else
        visits.push({
          node: inner,
          part: child,
          clip: within,
          setting: settingInside(inner.role, setting),
          depth: depth + 1,
        });
    }
    return visits;
  }

  private popupOf({ role, bounds, states }: Part): AppWindow | undefined {
    if (!POPUP_ROLES.has(role) || states.includes('offscreen')) return undefined;
    const least = role === 'menu' || role.startsWith('list') ? 0.5 : 0.9;
    return this.stage.popups.find(({ frame }) => likeness(frame, bounds) >= least);
  }

  /** A closed menu; or a dialog, which hangs in its owner's tree and is read as a window of its own. */
  private isApart({ role, bounds, states }: Part): boolean {
    if (role === 'menu') return area(bounds) === 0 || states.includes('offscreen');
    return (role === 'window' || role === 'dialog') && this.stage.others.some((frame) => likeness(frame, bounds) > 0.8);
  }
}

function isShowing({ role, bounds, states }: Part, clip: Rect | undefined): boolean {
  // A container without a size of its own may hold what has one.
  if (area(bounds) === 0 && (role === 'group' || role === 'generic')) return true;
  return !states.includes('offscreen') && (!clip || area(bounds) === 0 || intersect(clip, bounds) !== undefined);
}
