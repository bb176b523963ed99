import { z } from 'zod';

/**
 * Somewhere that a run may read or change. `name` is an application's name, a site's origin or a path. A file whose
 * folder nobody has said goes by its name alone. A `window` is one of a browser whose site cannot be told, and a `search`
 * is what a browser makes of words in its address bar. Both have the browser's name.
 */
export const placeSchema = z.object({
  kind: z.enum(['app', 'site', 'folder', 'file', 'window', 'search', 'clipboard']),
  name: z.string(),
  /** Of a `window`. */
  id: z.string().optional(),
});
export type Place = z.infer<typeof placeSchema>;

export const accessSchema = z.enum(['read', 'change']);
export type Access = z.infer<typeof accessSchema>;

/** What may be changed may be read too, so a place is in only one of the lists. */
export const permitSchema = z.object({ read: z.array(placeSchema), change: z.array(placeSchema) });
export type Permit = z.infer<typeof permitSchema>;

/** What a step or a look takes. */
export const needSchema = z.object({ access: accessSchema, place: placeSchema });
export type Need = z.infer<typeof needSchema>;

export const CLIPBOARD: Place = { kind: 'clipboard', name: 'clipboard' };

/** Any browser's, by the address of Chromium's page for it. */
export const HISTORY: Place = { kind: 'site', name: 'chrome://history' };

export function isSamePlace(a: Place, b: Place): boolean {
  return a.kind === b.kind && a.name === b.name && a.id === b.id;
}
