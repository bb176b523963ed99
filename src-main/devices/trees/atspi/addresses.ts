import type { Accessible } from './accessible';
import { type Budget, ifUnanswered } from './peer';

/** Firefox gives a page the role that its body claims, where that is one of these. */
const DISGUISES = new Set(['embedded', 'dialog', 'alert']);

/** The address of a browser's page or frame, or where a link leads. Always asked anew, as a page can change either. */
export async function webAddressOf(budget: Budget, object: Accessible): Promise<string | undefined> {
  if (!object.app.isBrowser) return undefined;
  const native = await object.role(budget);
  if (native === 'link') return (await object.call<string>(budget, 'Hyperlink', 'GetURI', 'i', [0])) || undefined;
  // A part that a page merely calls a document, with ARIA, has another role.
  return native === 'document-web' || (await isDisguisedPage(budget, object)) ? pageAddress(budget, object) : undefined;
}

export async function isDisguisedPage(budget: Budget, object: Accessible): Promise<boolean> {
  if (object.app.toolkit !== 'firefox' || !DISGUISES.has(await object.role(budget))) return false;
  // An older raw file has no answer to this.
  if (!(await object.offers(budget, 'Document').catch(ifUnanswered))) return false;
  // Its own dialogs are documents too.
  return !(await pageAddress(budget, object))?.startsWith('chrome:');
}

async function pageAddress(budget: Budget, page: Accessible): Promise<string | undefined> {
  const name = page.app.toolkit === 'firefox' ? 'DocURL' : 'URI';
  return (await page.call<string>(budget, 'Document', 'GetAttributeValue', 's', [name])) || undefined;
}
