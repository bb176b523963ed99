import { createHash } from 'node:crypto';
import { bullets, type Role } from '../../../../src-shared/elements';
import { type TreeNode, VALUE_LIMIT } from '../../../ports/device';
import type { View } from './dump';
import { boundsOf, idOf, is, isField, roleOf, statesOf, twinIn } from './roles';

const MAX_LABEL = 60;

export interface ViewTree {
  root: TreeNode;
  /** Each node, and the whole of its own text. */
  byKey: Map<string, { node: TreeNode; text: string }>;
}

export interface MapOptions {
  /** Names the window. */
  token: string;
  dp: number;
  inPopup: boolean;
  /** What each field showed when it was first seen, by key. It is added to. */
  firstTexts: Map<string, string>;
}

interface Place {
  key: string;
  parent?: Role;
  /** The first words of the row or button that it is in. */
  heading?: string;
  /** The text just before it. */
  label?: string;
}

function wordsOf({ attributes }: View): string {
  return attributes.text || attributes['content-desc'] || '';
}

/** The first words in it that are not a value. */
function headingOf(view: View): string {
  if (isField(view) || /Spinner$|Switch|Toggle/.test(view.attributes.class ?? '')) return '';
  return view.children.reduce((found, child) => found || headingOf(child), wordsOf(view));
}

function spelt(id: string): string {
  return id
    .replace(/(?<=[a-z])(?=[A-Z])|[_-]+/g, ' ')
    .toLowerCase()
    .trim();
}

/** Android gives views no lasting handle, so a key is made of what does last on the way down to one. */
function keysOf(parent: View, role: Role, parentKey: string): string[] {
  const seen = new Map<string, number>();
  return parent.children.map((view) => {
    const { class: name, index, hint, 'content-desc': description } = view.attributes;
    // A list reuses its views for other rows.
    const isRow = role === 'list' || role === 'group';
    const words = isField(view) ? hint || description || view.children.map(headingOf).join('') : '';
    const heading = isRow && !parent.attributes.class?.endsWith('ScrollView') ? headingOf(view) : '';
    const mark = JSON.stringify([name, idOf(view) + words + heading || index]);
    const count = seen.get(mark) ?? 0;
    seen.set(mark, count + 1);
    return createHash('sha1').update(`${parentKey}${mark}${count}`).digest('base64url').slice(0, 16);
  });
}

/** Before Android 15 a dump gives an empty field's hint as its text, and nothing tells the two apart. */
function fieldOf(view: View, { key, label = '' }: Place, firstTexts: MapOptions['firstTexts']): [string, string] {
  const { text = '', hint, 'content-desc': description } = view.attributes;
  const first = firstTexts.get(key) ?? text;
  firstTexts.set(key, first);
  const id = spelt(idOf(view));
  const isOwnLabel = /[:：]$/.test(label) || (label !== '' && id.includes(label.toLowerCase()));
  const given = description || hint || view.children.map(headingOf).find(Boolean) || (isOwnLabel ? label : '');
  if (is(view, 'password')) {
    const isHint = text === (hint ?? first) && !/[•*]/.test(text);
    return [given || label || id || 'Password', isHint ? '' : bullets(text.length)];
  }
  const likelyHint = hint === undefined && first.length <= MAX_LABEL ? first : '';
  return [given || likelyHint || label || id, text === hint ? '' : text];
}

function describe(view: View, role: Role, place: Place, { firstTexts }: MapOptions): [name: string, value?: string] {
  const { text = '', 'content-desc': description = '' } = view.attributes;
  const id = spelt(idOf(view));
  const beside = place.label || place.heading || id;
  switch (role) {
    case 'textbox':
      return fieldOf(view, place, firstTexts);
    case 'combobox':
      return [description || place.label || id, view.children.map(headingOf).find(Boolean) ?? text];
    case 'switch':
      return [description || (/^(on|off)$/i.test(text) ? '' : text) || place.heading || beside];
    case 'slider':
      return [description || beside, text || undefined];
    case 'checkbox':
    case 'radio':
      return [headingOf(view) || place.heading || id];
    default:
      return [wordsOf(view) || (role === 'button' && !headingOf(view) ? id : '')];
  }
}

/** Turns a window's views into its tree. */
export function mapViews(top: View, options: MapOptions): ViewTree {
  const byKey: ViewTree['byKey'] = new Map();
  const visit = (view: View, place: Place): TreeNode => {
    const role = roleOf(view, place.parent, options.inPopup);
    const [name, value] = describe(view, role, place, options);
    const heading = role === 'listitem' || role === 'button' ? headingOf(view) : place.heading;
    const keys = keysOf(view, role, place.key);
    const inner = role === 'textbox' || role === 'combobox' ? [] : view.children;
    const twin = twinIn(view);
    const children = inner.flatMap((child, at) => {
      if (child === twin) return [];
      const before = inner[at - 1];
      const isLabel = before?.attributes.class?.endsWith('TextView') && !isField(before);
      const label = before && isLabel && wordsOf(before).length <= MAX_LABEL ? wordsOf(before) : undefined;
      return visit(child, { key: keys[at] ?? '', parent: role, heading, label });
    });
    const node: TreeNode = {
      key: place.key,
      role,
      name,
      ...(value === undefined ? {} : { value: value.slice(0, VALUE_LIMIT) }),
      states: statesOf(view, role, options.dp),
      bounds: boundsOf(view),
      children,
    };
    byKey.set(node.key, { node, text: value ?? name });
    return node;
  };
  return { root: visit(top, { key: `views:${options.token}` }), byKey };
}

/** A line for each text, and for each row with tabs between its texts. */
export function textOf(node: TreeNode, byKey: ViewTree['byKey']): string {
  const own = byKey.get(node.key)?.text ?? '';
  const inner = node.children.map((child) => textOf(child, byKey)).filter(Boolean);
  if (inner.length === 0) return own;
  return node.role === 'listitem' ? inner.join('\t').replaceAll('\n', '\t') : inner.join('\n');
}
