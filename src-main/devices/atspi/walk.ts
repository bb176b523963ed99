import { area, intersect, type Rect, sameRect } from '../../../src-shared/geometry';
import type { AppWindow, TreeNode } from '../../ports/device';
import type { Accessible } from './accessible';
import { describe } from './description';
import { type Budget, ifUnanswered } from './peer';
import { place, type Placement } from './placement';
import { LEAVES, OPAQUE, type Setting, settingInside } from './roles';

const MANY = 500;

/** What a node takes over from those above it. */
export interface Surroundings {
  placement: Placement;
  setting: Setting;
  clip: Rect;
}

export class Walk {
  readonly omissions = new Set<string>();

  constructor(
    readonly budget: Budget,
    readonly popups: readonly AppWindow[],
    readonly extent: 'showing' | 'all',
  ) {}

  visit(object: Accessible, around: Surroundings): Promise<TreeNode | undefined> {
    return this.read(object, around).catch((error: unknown) => {
      this.omissions.add('The application was too slow to list everything.');
      return ifUnanswered(error);
    });
  }

  private async read(object: Accessible, around: Surroundings): Promise<TreeNode | undefined> {
    const { budget } = this;
    const before = object.place;
    object.forget('states');
    const states = await object.states(budget);
    const showing = states.has(object.app.toolkit === 'gtk4' ? 'visible' : 'showing');
    if (!showing && (this.extent === 'showing' || !states.has('visible'))) return undefined;
    const extents = await object.extents(budget);
    if (states.has('focused') || (before && !sameRect(before, extents))) object.forget();
    const bounds = place(around.placement, extents);
    const description = await describe(budget, object, around.setting);
    const node: TreeNode = { key: object.key, ...description, bounds, children: [] };
    if (!showing) node.states.push('offscreen');
    if (node.role === 'menu' || node.role === 'menuitem' || node.role === 'listbox' || node.role === 'option') {
      const popup = this.popups.find(
        (each) => area(intersect(each.bounds, bounds) ?? bounds) === area(bounds) && intersect(each.bounds, bounds),
      );
      if (popup) node.popup = popup.id;
    }
    if (OPAQUE.has(node.role) || (LEAVES.has(node.role) && node.name)) return node;
    const count = await object.childCount(budget);
    if (count > MANY) this.omissions.add(`The ${count} items of a ${node.role} are not listed.`);
    if (count <= 0 || count > MANY) return node;
    const inside = { ...around, setting: settingInside(node.role, around.setting) };
    const children = await Promise.all((await object.children(budget)).map((child) => this.visit(child, inside)));
    node.children = children.filter((child) => child !== undefined);
    return node;
  }
}
