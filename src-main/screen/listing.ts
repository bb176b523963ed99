import type { Role } from '../../src-shared/elements';
import { centre, type Projection, toImage } from '../../src-shared/geometry';
import { groupBy } from '../base/maps';
import type { AppWindow } from '../ports/device';
import {
  ancestors,
  type Control,
  dialogOver,
  isOperable,
  isSheetCell,
  quote,
  rowOf,
  type Scene,
  type WindowView,
} from './control';
import { isMarked } from './mark-ids';
import type { Redactor } from './redactor';
import type { Sight } from './sight';

const FULL_TOKENS = 2300;
/** Beyond this a list of changes is harder to read than the screen itself. */
const CHANGE_TOKENS = 900;
const MAX_WINDOWS = 20;
const READABLE = new Set<Role>([
  'heading',
  'paragraph',
  'text',
  'status',
  'alert',
  'listitem',
  'rowheader',
  'progressbar',
  'tooltip',
]);
/** Listed even without a name: a dialog explains why the rest is gone, and the others are what read() is given. */
const HOLDERS = new Set<Role>(['dialog', 'alertdialog', 'document', 'table', 'tree', 'listbox']);
/** How far above or below its control a label may stand. */
const LABEL_REACH = 50;
const SHOWN_STATES = new Set([
  'focused',
  'disabled',
  'checked',
  'mixed',
  'unreadable',
  'selected',
  'expanded',
  'pressed',
  'readonly',
  'multiline',
  'password',
  'required',
  'invalid',
  'busy',
  'modal',
  'default',
]);

interface Entry {
  id: number;
  control: Control;
  /** What it is, without its place, so that scrolling alone is no change. */
  words: string;
  place: string;
}

interface Section {
  heading: string;
  entries: Entry[];
}

/** What a model is told of a scene, window by window. */
export interface Listing {
  preface: string;
  sections: Section[];
}

/** Errs high: numbers and punctuation cost about a token for every two characters, and Chinese one for each. */
export function estimateTokens(text: string): number {
  const letters = text.match(/[a-z ]/gi)?.length ?? 0;
  const wide = text.match(/[^\0-\x7f]/g)?.length ?? 0;
  return Math.ceil(letters / 4 + wide + (text.length - letters - wide) / 1.5);
}

/** The visible controls that are worth telling of. Text that only labels or repeats a listed control is not. */
export function listed({ controls }: WindowView): Control[] {
  const marked = groupBy(controls.filter(isMarked), ({ name }) => name);
  const chosen = new Set<Control>();
  const isLabel = ({ name, role, bounds }: Control): boolean =>
    role !== 'heading' && (marked.get(name) ?? []).some((named) => Math.abs(named.bounds.y - bounds.y) < LABEL_REACH);
  const isText = (control: Control): boolean =>
    READABLE.has(control.role) &&
    (control.name !== '' || control.value !== undefined) &&
    !isLabel(control) &&
    !ancestors(control).some((outer) => chosen.has(outer) && outer.name.includes(control.name));
  for (const control of controls) {
    if (control.presence !== 'visible' || !control.parent) continue;
    const isFilled = isSheetCell(control) && (Boolean(control.value) || control.states.includes('focused'));
    if (isMarked(control) || isFilled || HOLDERS.has(control.role) || (!isOperable(control) && isText(control)))
      chosen.add(control);
  }
  return [...chosen];
}

export function listingOf(scene: Scene, projection: Projection, sight: Sight, textOnly: boolean): Listing {
  const read = new Set(scene.views.map(({ window }) => window.id));
  const allowed = sight.allowed(scene.stack);
  const unread = allowed.filter(({ id, kind }) => !read.has(id) && kind !== 'shell');
  const unseen = unread.filter(({ outside }) => !outside);
  const outside = [...new Set(unread.filter((window) => window.outside).map(({ app }) => app))];
  const blocked = scene.stack.filter((window) => window.kind !== 'popup' && !allowed.includes(window));
  const { screen, image } = projection;
  const { redactor } = sight;
  const preface = [
    `The screen is ${screen.width}x${screen.height}${textOnly ? ', and places are scaled to' : ' and its picture'} ${image.width}x${image.height}.`,
    allowed.length === 0 && 'No window is open.',
    unseen.length > 0 && `Covered or minimised: ${unseen.slice(0, MAX_WINDOWS).map(titleOf).join(', ')}.`,
    outside.length > 0 &&
      `Outside the permit, and painted over: windows of ${outside.slice(0, MAX_WINDOWS).join(', ')}.`,
    blocked.length > 0 && `Blocked by the user, and painted over: ${blocked.length} window(s).`,
  ];
  const views = scene.views.filter(({ window, controls }) => window.kind !== 'shell' || controls.length > 1);
  const sections = views.slice(0, MAX_WINDOWS).map((view) => ({
    heading: redactor.text(headingOf(view, scene, textOnly)),
    entries: listed(view).map((control) => entryOf(control, sight.ids.idOf(control), projection, redactor)),
  }));
  return { preface: redactor.text(preface.filter(Boolean).join('\n')), sections };
}

function titleOf({ title, app }: AppWindow): string {
  return `${quote(title)} (${app})`;
}

function headingOf({ window, root, absent, omissions }: WindowView, { stack }: Scene, textOnly: boolean): string {
  const isBlocked = dialogOver(stack, window) !== undefined;
  const traits = [
    window.state === 'focused' && 'has the keyboard',
    window.modal && 'modal',
    isBlocked && 'takes no input until its dialog is closed',
  ].filter(Boolean);
  const notes = [
    absent === 'frozen' && 'It is not answering, so what follows was read from its pixels.',
    absent === 'off' &&
      window.kind !== 'shell' &&
      `It has no accessibility tree, so what follows was read from its pixels. A tick or dot before a label may be read as a letter, or missed${textOnly ? '' : ': go by the picture'}.`,
    ...omissions,
  ];
  return [[`## ${root.role} ${titleOf(window)}`, ...traits].join(', '), ...notes.filter(Boolean)].join('\n');
}

function entryOf(control: Control, id: number, projection: Projection, redactor: Redactor): Entry {
  const { role } = control;
  const [name, value] = [redactor.text(control.name), redactor.text(control.value ?? '')];
  const states = control.states.filter(
    (state) => SHOWN_STATES.has(state) && (state !== 'multiline' || role === 'textbox'),
  );
  if (isSheetCell(control)) {
    return {
      id,
      control,
      words: `${name}=${quote(value, 40)}${states.includes('focused') ? ' focused' : ''}`,
      place: '',
    };
  }
  const { x, y } = centre(toImage(projection, control.visible ?? control.bounds));
  const words = [
    `[${id}]`,
    role,
    name && quote(name, isOperable(control) ? 80 : 240),
    value && value !== name && `= ${quote(value, 240)}`,
    ...states,
  ];
  return { id, control, words: words.filter(Boolean).join(' '), place: role === 'cell' ? '' : ` @${x},${y}` };
}

/** The cells of one row share a line. */
function linesOf(entries: readonly Entry[]): string {
  return entries
    .map(({ control, words, place }, index) => {
      const last = entries[index - 1]?.control;
      const isCell = ({ role }: Control): boolean => role === 'cell' || role === 'columnheader';
      const sameRow =
        last &&
        ((isCell(last) && isCell(control) && last.bounds.y === control.bounds.y) ||
          (rowOf(control)?.role === 'row' && rowOf(control) === rowOf(last)));
      return `${index === 0 ? '' : sameRow ? ' ' : '\n'}${words}${place}`;
    })
    .join('');
}

function cost(entries: readonly Entry[]): number {
  return entries.reduce((sum, { words, place }) => sum + estimateTokens(words + place) + 1, 0);
}

/** Drops from the end of whichever role takes most room, so that 300 links cannot crowd out the one button. */
function thinned(entries: readonly Entry[], budget: number): { kept: Entry[]; note: string } {
  const spare = entries.filter(({ control }) => !control.states.includes('focused') && !control.popup);
  const byRole = groupBy(spare, ({ control }) => control.role);
  const groups = [...byRole].map(([role, own]) => ({ role, entries: own, cost: cost(own), dropped: 0 }));
  const dropped = new Set<Entry>();
  for (let total = cost(entries); total > budget;) {
    const [biggest] = groups.toSorted((a, b) => b.cost - a.cost);
    const entry = biggest?.entries.pop();
    if (!biggest || !entry) break;
    dropped.add(entry);
    biggest.dropped++;
    biggest.cost -= cost([entry]);
    total -= cost([entry]);
  }
  const counts = groups.filter((group) => group.dropped > 0).map((group) => `${group.dropped} ${group.role}`);
  const note = counts.length > 0 ? `Not listed, though queries and findAll reach them: ${counts.join(', ')}.` : '';
  return { kept: entries.filter((entry) => !dropped.has(entry)), note };
}

/** The whole listing within its budget, of which each window takes up to three quarters of what is left. */
export function fullText({ preface, sections }: Listing): string {
  let left = FULL_TOKENS - estimateTokens([preface, ...sections.map(({ heading }) => heading)].join('\n'));
  const parts = sections.map(({ heading, entries }, index) => {
    const wantedBelow = cost(sections.slice(index + 1).flatMap((section) => section.entries));
    const { kept, note } = thinned(entries, left - Math.min(wantedBelow, left / 4));
    left -= cost(kept) + estimateTokens(note);
    return [heading, linesOf(kept), note].filter(Boolean).join('\n');
  });
  return [preface, ...parts].join('\n');
}

/** Only what differs from a listing that the model has seen, or the whole when much does. */
export function changedText(now: Listing, before: Listing): string {
  const known = new Map(before.sections.flatMap(({ entries }) => entries.map(({ id, words }) => [id, words] as const)));
  const present = new Set(now.sections.flatMap(({ entries }) => entries.map(({ id }) => id)));
  if (![...present].some((id) => known.has(id))) return fullText(now);
  const gone = before.sections
    .flatMap(({ entries }) => entries)
    .filter(({ id }) => !present.has(id))
    .map(({ id, control }) => (isSheetCell(control) ? control.name : id));
  const parts = now.sections.map(({ heading, entries }) => {
    const changed = entries.filter(({ id, words }) => known.get(id) !== words);
    return `${heading}\n${linesOf(changed) || '(no change)'}`;
  });
  const text = [
    now.preface,
    'Only what is new or changed since the last list is given.',
    ...parts,
    ...(gone.length > 0 ? [`No longer showing: ${gone.join(' ')}`] : []),
  ].join('\n');
  return estimateTokens(text) > CHANGE_TOKENS ? fullText(now) : text;
}
