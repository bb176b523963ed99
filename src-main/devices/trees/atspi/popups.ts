import type { Role } from '../../../../src-shared/elements';
import { centre, contains, type Rect } from '../../../../src-shared/geometry';
import type { AppWindow } from '../../../ports/device';
import type { Toolkit } from './application';
import { centredOn, coincide, distance, place, type PlacedWindow, type Placement } from './placement';
import { MENU_ITEMS, roles } from './roles';

const SURFACES = roles('menu', 'listbox', 'list', 'window', 'dialog', 'tooltip');
const PANELS = roles('generic', 'group');
/** An entry is nearly as wide as its menu. */
const ENTRY_MARGIN_PX = 64;
/** A popover's margin, which GTK 4 leaves out of its size. */
const POPOVER_MARGIN_PX = 12;

interface Candidate {
  toolkit: Toolkit;
  role: Role;
  parentRole?: Role;
  extents: Rect;
  placement: Placement;
}

interface Drawn {
  popup: AppWindow;
  placement: Placement;
}

/** The popups that are this window's, in the order in which they were opened. */
export function popupsOf(window: AppWindow, popups: readonly AppWindow[]): AppWindow[] {
  const isOwn = ({ owner, pid }: AppWindow): boolean => (owner ? owner === window.id : pid === window.pid);
  return popups.filter(isOwn).reverse();
}

/** The popup that a node is drawn in, when the node is a popup's surface or an entry of a menu. */
export function popupOf(node: Candidate, popups: readonly PlacedWindow[], current?: AppWindow): Drawn | undefined {
  const { role, parentRole, placement } = node;
  const later = popups.slice(current ? popups.indexOf(current) + 1 : 0);
  if (node.toolkit === 'gtk4') return popoverOf(node, later);
  const bounds = place(placement, node.extents);
  const sideways = ({ x, width }: Rect): number => Math.abs(x - bounds.x) + Math.abs(width - bounds.width);
  // GTK 3 has no node for a menu, and Chromium's for a drop-down list lies on its button.
  const isEntry =
    (parentRole === 'menuitem' && (MENU_ITEMS.has(role) || role === 'separator')) ||
    (parentRole === 'listbox' && role === 'option' && !current);
  if ((node.toolkit === 'gtk3' || node.toolkit === 'libreoffice') && popups.some(({ surface }) => surface)) {
    // Its place tells nothing, so it is in the next popup that has its size.
    const isSurface = (role === 'menu' || role === 'listbox') && parentRole !== 'window';
    const holds = (one: Drawn): boolean => {
      const there = place(one.placement, node.extents);
      if (isEntry) return Math.abs(there.width - one.popup.bounds.width) <= ENTRY_MARGIN_PX * placement.scale;
      return isSurface && coincide(there, one.popup.bounds, placement.scale);
    };
    return later.map((popup) => onSurface(popup, placement)).find(holds);
  }
  const fits = ({ bounds: surface }: AppWindow): boolean => {
    if (isEntry) return contains(surface, centre(bounds)) && sideways(surface) <= ENTRY_MARGIN_PX * placement.scale;
    const mayBeSurface = SURFACES.has(role) || (PANELS.has(role) && parentRole === 'window');
    return mayBeSurface && coincide(bounds, surface, placement.scale);
  };
  const misfit = ({ bounds: surface }: AppWindow): number => (isEntry ? sideways(surface) : distance(surface, bounds));
  const [popup] = popups.filter(fits).sort((a, b) => misfit(a) - misfit(b));
  return popup && { popup, placement };
}

/** For what counts from the corner of the popup's own surface. */
export function onSurface(popup: PlacedWindow, { scale }: Placement): Drawn {
  const { x, y } = popup.surface?.rect ?? popup.bounds;
  return { popup, placement: { scale, x, y } };
}

/** GTK 4 may report a popover as lying on its parent, so it is known by its size and placed by its window. */
function popoverOf({ role, extents, placement: { scale } }: Candidate, popups: PlacedWindow[]): Drawn | undefined {
  if (!SURFACES.has(role) && !PANELS.has(role)) return undefined;
  // Some versions count its shadow in.
  const outlines = popups.flatMap((popup) =>
    [popup.bounds, popup.surface?.rect ?? []].flat().map((rect) => ({ popup, rect })),
  );
  for (const { popup, rect } of outlines) {
    const spare = rect.height - extents.height * scale;
    if (Math.abs(rect.width - extents.width * scale) > scale) continue;
    if (spare < 0 || spare > POPOVER_MARGIN_PX * scale) continue;
    const centred = centredOn(rect, extents, scale);
    return { popup, placement: { ...centred, y: centred.y + spare / 2 } };
  }
  return undefined;
}
