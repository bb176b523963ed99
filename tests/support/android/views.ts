import { intersect, type Rect } from '../../../src-shared/geometry';

export interface Text {
  value: string;
  caret: number;
  isSelected?: boolean;
}

/** A view of the stand-in phone. Applications build theirs anew for every look. */
export interface View {
  /** A class of android.widget, unless it has a dot. */
  kind: string;
  bounds: Rect;
  id?: string;
  text?: string;
  description?: string;
  colour?: string;
  checked?: boolean;
  /** Makes it an EditText's. */
  field?: { content: Text; hint: string; isPassword?: boolean; isMultiline?: boolean; onEnter?: () => void };
  onTap?: () => void;
  onLongPress?: () => void;
  onSwipe?: (way: 'left' | 'right') => void;
  onDrag?: (to: { x: number; y: number }) => void;
  /** By how many pixels the content is to move up. */
  onScroll?: (pixels: number) => void;
  children?: View[];
}

export const textOf = (value = ''): Text => ({ value, caret: value.length });
export const flat = (view: View): View[] => [view, ...(view.children ?? []).flatMap(flat)];

/** Without what cannot be seen, and with bounds cut to what can. */
export function visible(view: View, clip: Rect): View | undefined {
  const bounds = intersect(view.bounds, clip);
  return bounds && { ...view, bounds, children: view.children?.flatMap((child) => visible(child, bounds) ?? []) };
}

function shown({ field, text = '' }: View) {
  if (!field) return text;
  const { value } = field.content;
  return value === '' ? field.hint : field.isPassword ? '•'.repeat(value.length) : value;
}

/** As Android's serializer writes it: in whichever quotes the value lacks, and older ones split an emoji in two. */
export function attribute(name: string, value: string, splitsPairs = false) {
  const quote = value.includes('"') ? "'" : '"';
  const named: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };
  const written = value.replace(/[&<>"'\n\r\t\u{10000}-\u{10ffff}]/gu, (found) => {
    if (/["']/.test(found) && found !== quote) return found;
    const codes = splitsPairs ? found.split('').map((half) => half.charCodeAt(0)) : [found.codePointAt(0)];
    return named[found] ?? codes.map((code) => `&#${code};`).join('');
  });
  return ` ${name}=${quote}${written}${quote}`;
}

export function corners({ x, y, width, height }: Rect) {
  return `[${x},${y}][${x + width},${y + height}]`;
}

export function toXml(view: View, owner: string, focus: Text | undefined, level: number, index = 0): string {
  const isOperable = Boolean(view.onTap ?? view.field);
  const attributes = Object.entries({
    index,
    text: shown(view),
    'resource-id': view.id ? `${owner}:id/${view.id}` : '',
    class: view.kind.includes('.') ? view.kind : `android.widget.${view.kind}`,
    package: owner,
    'content-desc': view.description ?? '',
    checkable: view.checked !== undefined,
    checked: view.checked === true,
    clickable: isOperable,
    enabled: true,
    focusable: isOperable,
    focused: focus !== undefined && view.field?.content === focus,
    scrollable: view.onScroll !== undefined,
    'long-clickable': Boolean(view.onLongPress ?? view.field),
    password: view.field?.isPassword === true,
    selected: false,
    bounds: corners(view.bounds),
    ...(level >= 35 ? { hint: view.field?.hint ?? '' } : {}),
  })
    .map(([name, value]) => attribute(name, String(value), level < 30))
    .join('');
  const inner = (view.children ?? []).map((child, at) => toXml(child, owner, focus, level, at)).join('');
  return inner ? `<node${attributes}>${inner}</node>` : `<node${attributes} />`;
}

export function toSvg(view: View): string {
  const { x, y, width, height } = view.bounds;
  const colour = view.colour ?? (view.field ? '#eceff1' : view.kind.endsWith('Button') ? '#d3e3fd' : undefined);
  const mark = view.checked === undefined ? '' : view.checked ? '● ' : '○ ';
  const words = (mark + (shown(view) || (view.description ?? ''))).replace(
    /[&<>]/g,
    (sign) => `&#${sign.charCodeAt(0)};`,
  );
  return [
    colour && `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${colour}"/>`,
    words &&
      `<text x="${x + 16}" y="${y + Math.min(height / 2, 48) + 10}" font-family="sans-serif" font-size="30">${words}</text>`,
    ...(view.children ?? []).map(toSvg),
  ].join('');
}
