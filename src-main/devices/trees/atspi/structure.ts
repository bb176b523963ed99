import type { Accessible } from './accessible';
import { type Budget, ifUnanswered } from './peer';

/** Only these are asked, as one more question for every node would slow the walk. */
const TELLING = new Set(['landmark', 'entry', 'combo-box']);

/** What a page's markup says of a node, beyond its role. */
export interface Structure {
  isForm?: boolean;
  isSearch?: boolean;
}

export async function structureOf(budget: Budget, object: Accessible): Promise<Structure> {
  if (!object.app.isBrowser) return {};
  const native = await object.role(budget);
  if (!TELLING.has(native)) return { isForm: native === 'form' };
  // An older raw file has no answer to this.
  const attributes = (await object.attributes(budget).catch(ifUnanswered)) ?? {};
  const roles = attributes['xml-roles']?.split(' ') ?? [];
  // A form becomes a landmark once it has a name, or is for searching.
  if (native === 'landmark')
    return { isForm: attributes.tag === 'form' || roles.includes('form'), isSearch: roles.includes('search') };
  return { isSearch: attributes['text-input-type'] === 'search' || roles.includes('searchbox') };
}
