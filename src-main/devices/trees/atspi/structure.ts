import { Progress } from '../../../base/progress';
import type { Accessible } from './accessible';
import { type Budget, ifUnanswered } from './peer';

/** Only these are asked, as one more question for every node would slow the walk. */
const TELLING = new Set(['landmark', 'entry', 'combo-box']);
const FETCH = { ms: 300, everyMs: 15 };
const awaited = new WeakSet<Accessible['app']>();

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
  const attributes = (await attributesOf(budget, object).catch(ifUnanswered)) ?? {};
  const roles = attributes['xml-roles']?.split(' ') ?? [];
  // A form becomes a landmark once it has a name, or is for searching.
  if (native === 'landmark')
    return { isForm: attributes.tag === 'form' || roles.includes('form'), isSearch: roles.includes('search') };
  return { isSearch: attributes['text-input-type'] === 'search' || roles.includes('searchbox') };
}

/** Firefox fetches the attributes of its pages only once it has been asked for some, and has none until then. */
async function attributesOf(budget: Budget, object: Accessible): ReturnType<Accessible['attributes']> {
  const { app } = object;
  let attributes = await object.attributes(budget);
  if (app.toolkit !== 'firefox' || attributes.tag || awaited.has(app)) return attributes;
  for (const wait = Progress.within(FETCH.ms); !attributes.tag && !wait.isOver;) {
    await wait.sleep(FETCH.everyMs);
    object.forget('attributes');
    attributes = await object.attributes(budget);
  }
  awaited.add(app);
  return attributes;
}
