import { fileURLToPath } from 'node:url';
import type { Place } from '../../../src-shared/permit';

const SCHEME = /^[a-z][a-z\d+.-]+:(?!\d+(\/|$))/i;
const HOST = /^(localhost|\[[\da-f:]+\]|[^\s/:@.]+(\.[^\s/:@.]+)+|[\w-]+(?=:\d))\.?(:\d+)?([/?#]|$)/i;
/** Pages that a browser makes itself, and that hold nothing of anybody's. */
const EMPTY = /^(about:(blank|srcdoc|neterror|certerror)|chrome-error:)/;
/** These show where the person goes most. */
const START =
  /^(about:(newtab|home|privatebrowsing)|(chrome|edge|brave)(-search)?:\/\/(newtab|new-tab-page|local-ntp))/;

export function isEmptyPage(address: string): boolean {
  return EMPTY.test(address);
}

export function isStartPage(address: string): boolean {
  return START.test(address);
}

export function hasScheme(text: string): boolean {
  return SCHEME.test(text);
}

/** As an address bar takes it. Words that it would search for are no address. */
export function placeOfAddress(text: string): Place | undefined {
  const written = text.trim();
  // Of the two schemes that may be meant, this one is covered only where the other would be too.
  const url = URL.parse(hasScheme(written) ? written : HOST.test(written) ? `https://${written}` : '');
  if (!url) return undefined;
  if (url.protocol === 'file:' && url.host === '')
    return {
      kind: 'file',
      name: fileURLToPath(url.href.replace(/%2f/gi, '/'), { windows: /^\/[a-z]:/i.test(url.pathname) }),
    };
  const name = url.origin === 'null' ? `${url.protocol}${url.host && `//${url.host}`}` : url.origin;
  return { kind: 'site', name };
}

/** Its own place, and those of the addresses that it carries, which a site may well forward to. */
export function placesOfAddress(text: string): Place[] {
  const own = placeOfAddress(text);
  if (!own) return [];
  const parameters = [...new URLSearchParams(/\?([^#]*)/.exec(text)?.[1]).values()];
  const carried = parameters.filter((value) => /^(https?:)?\/\//i.test(value));
  return [own, ...carried.flatMap((value) => placesOfAddress(value.replace(/^\/\//, 'https://')))];
}

/** A site that is permitted stays so with or without `www.`, and when it moves on to https. */
export function coversSite(permitted: string, site: string): boolean {
  const plain = (origin: string): string => origin.replace('://www.', '://');
  return [plain(permitted), plain(permitted).replace(/^http:/, 'https:')].includes(plain(site));
}
