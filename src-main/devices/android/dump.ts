/** A view as `uiautomator dump` writes it. */
export interface View {
  attributes: Partial<Record<string, string>>;
  children: View[];
}

const TAG = /<node((?:\s+[\w-]+=(?:"[^"]*"|'[^']*'))*)\s*(\/?)>|<\/node>/g;
const ATTRIBUTE = /([\w-]+)=(?:"([^"]*)"|'([^']*)')/g;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const MAX_DEPTH = 500;

function unescaped(text: string): string {
  return text.replace(/&(?:#(\d{1,7})|#x([\da-f]{1,6})|(amp|lt|gt|quot|apos));/gi, (whole, decimal, hex, name) => {
    const code = decimal ? Number(decimal) : parseInt(hex, 16);
    return name ? (ENTITIES[name] ?? whole) : code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}

/**
 * The root view, or nothing unless the dump is whole. An XML parser would reject real dumps: some versions of Android
 * write an emoji as two references to its halves.
 */
export function parseDump(text: string): View | undefined {
  const [start, end] = [text.indexOf('<hierarchy'), text.lastIndexOf('</hierarchy>')];
  if (start < 0 || end < start) return undefined;
  const top: View = { attributes: {}, children: [] };
  const open = [top];
  for (const [, written, isLeaf] of text.slice(start, end).matchAll(TAG)) {
    if (written === undefined) open.pop();
    else {
      const pairs = Array.from(written.matchAll(ATTRIBUTE), ([, name, a, b]) => [name, unescaped(a ?? b ?? '')]);
      const view: View = { attributes: Object.fromEntries(pairs), children: [] };
      open.at(-1)?.children.push(view);
      if (!isLeaf) open.push(view);
    }
    if (open.length === 0 || open.length > MAX_DEPTH) return undefined;
  }
  return open.length === 1 ? top.children[0] : undefined;
}
