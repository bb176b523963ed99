import { createHash } from 'node:crypto';
import { roles } from '../atspi/roles';
import type { Part } from './part';

/** Their names are what they show at the moment. */
const RENAMED = roles('text', 'status', 'combobox', 'progressbar');

/**
 * A control's key is its path: each step is what the control is and is called, and its place among those siblings that
 * are the same in that. A sheet's cell goes by its name alone, so that it can be asked for wherever it is. A page also
 * goes by its site, since any site can take the title of another.
 */
export function keyed(parentKey: string, parent: Part, children: readonly Part[]): [key: string, part: Part][] {
  const counts = new Map<string, number>();
  return children.map((part) => {
    if (parent.cell && part.role === 'cell') return [`${parentKey}/#${part.name}`, part];
    const traits = JSON.stringify([part.role, part.identity, RENAMED.has(part.role) ? '' : part.name, ...siteOf(part)]);
    const nth = counts.get(traits) ?? 0;
    counts.set(traits, nth + 1);
    return [`${parentKey}/${createHash('sha1').update(`${traits}${nth}`).digest('base64url').slice(0, 7)}`, part];
  });
}

function siteOf(part: Part): string[] {
  const url = part.role === 'document' ? URL.parse(part.address?.() ?? '') : null;
  if (!url) return [];
  return [url.origin === 'null' ? url.protocol + url.host + url.pathname : url.origin];
}
