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

function attributesIn(written: string): View['attributes'] {
  return Object.fromEntries(
    Array.from(written.matchAll(ATTRIBUTE), ([, name, a, b]) => [name, unescaped(a ?? b ?? '')]),
  );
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
      const view: View = { attributes: attributesIn(written), children: [] };
      open.at(-1)?.children.push(view);
      if (!isLeaf) open.push(view);
    }
    if (open.length === 0 || open.length > MAX_DEPTH) return undefined;
  }
  return open.length === 1 ? top.children[0] : undefined;
}

/** The dump, with its texts changed. A value that stays is left as it was written, and only a whole dump is kept. */
export function rewritten(
  dump: string,
  change: (name: string, value: string, view: View['attributes']) => string,
): string {
  const tags = (tag: string, written?: string): string => {
    const view = attributesIn(written ?? '');
    return tag.replace(ATTRIBUTE, (pair, name: string, a?: string, b?: string) => {
      const value = unescaped(a ?? b ?? '');
      const now = change(name, value, view);
      return now === value ? pair : `${name}="${now.replace(/[&<>"\n]/g, (sign) => `&#${sign.charCodeAt(0)};`)}"`;
    });
  };
  return parseDump(dump) ? dump.slice(dump.indexOf('<hierarchy')).replace(TAG, tags) : '';
}
