import { z } from 'zod';
import { rectSchema } from './geometry';

/** The same on every platform: ARIA's names, and `window`, `text`, `terminal` and `canvas` where it has none. */
export const ROLES = [
  'window',
  'dialog',
  'alertdialog',
  'alert',
  'status',
  'tooltip',
  'document',
  'group',
  'form',
  'toolbar',
  'separator',
  'menubar',
  'menu',
  'menuitem',
  'menuitemcheckbox',
  'menuitemradio',
  'button',
  'link',
  'checkbox',
  'radio',
  'switch',
  'textbox',
  'spinbutton',
  'slider',
  'combobox',
  'listbox',
  'option',
  'tablist',
  'tab',
  'tabpanel',
  'list',
  'listitem',
  'tree',
  'treeitem',
  'table',
  'row',
  'cell',
  'columnheader',
  'rowheader',
  'heading',
  'paragraph',
  'text',
  'img',
  'progressbar',
  'scrollbar',
  'terminal',
  'canvas',
  'generic',
] as const;
export type Role = (typeof ROLES)[number];

export const STATES = [
  'focused',
  'disabled',
  'checked',
  'selected',
  'expanded',
  'collapsed',
  'pressed',
  'editable',
  'readonly',
  'multiline',
  'password',
  'required',
  'invalid',
  'busy',
  'modal',
  'default',
  'focusable',
  'clickable',
  'scrollable',
  'offscreen',
  // A list of which the tree holds only the rows near those in view.
  'partial',
  // Neither on nor off, as the tick box of a group whose members differ.
  'mixed',
  // The system does not tell its text, or whether it is on.
  'unreadable',
  // A field, form or group that is for searching, by its markup.
  'search',
] as const;
export type ElementState = (typeof STATES)[number];

/** What a password field gives in place of so many characters. */
export function bullets(length: number): string {
  return '•'.repeat(Math.max(0, length));
}

/** A numbered box on a picture. `bounds` is in screen pixels. */
export const markSchema = z.object({ id: z.number().int(), role: z.enum(ROLES), name: z.string(), bounds: rectSchema });
export type Mark = z.infer<typeof markSchema>;

/** A control as scripts and `oscar observe` see it. `window` is its window's title. */
export interface Element extends Mark {
  value?: string;
  states: ElementState[];
  window: string;
}

/** A screenshot without boxes, stored under `id`, and what is needed to draw them. */
export const frameSchema = z.object({
  id: z.string(),
  screen: rectSchema,
  image: z.object({ width: z.number(), height: z.number() }),
  marks: z.array(markSchema),
});
export type Frame = z.infer<typeof frameSchema>;
