import { z } from 'zod';
import type { Action } from '../../src-shared/action';
import { ROLES, STATES } from '../../src-shared/elements';
import { tableOptionsSchema, textOptionsSchema } from '../../src-shared/reading';
import { holding, query, target, text } from './arguments';

export const MAX_TEXT = 100_000;
const MAX_WAIT_MS = 60_000;
const MAX_TIMEOUT_MS = 600_000;

interface Entry {
  /** `input` passes the gate and is not allowed in a check. */
  kind: 'input' | 'look' | 'other';
  /** As TypeScript, after the name. */
  signature: string;
  doc: string;
  args: z.ZodType<unknown[]>;
}

const name = z.string().trim().min(1);
const showing = z.strictObject({ showing: z.boolean().optional() }).optional();

/** The script API. The sandbox's globals, the prompt, the manual and the typings all come from this table. */
export const API = {
  click: {
    kind: 'input',
    signature:
      "(target: Target, options?: { button?: 'left' | 'middle' | 'right'; count?: 1 | 2 | 3; holding?: string }): void",
    doc: 'Clicks. `holding` names modifiers, such as "ctrl" or "ctrl+shift".',
    args: z.tuple([
      target,
      z
        .strictObject({
          button: z.enum(['left', 'middle', 'right']).optional(),
          count: z.number().int().min(1).max(3).optional(),
          holding: holding.optional(),
        })
        .optional(),
    ]),
  },
  hover: {
    kind: 'input',
    signature: '(target: Target): void',
    doc: 'Moves the pointer there.',
    args: z.tuple([target]),
  },
  drag: {
    kind: 'input',
    signature: '(from: Target, to: Target, options?: { holding?: string }): void',
    doc: 'Drags with the left button.',
    args: z.tuple([target, target, z.strictObject({ holding: holding.optional() }).optional()]),
  },
  scroll: {
    kind: 'input',
    signature: "(target: Target, direction: 'up' | 'down' | 'left' | 'right', amount?: number): void",
    doc: 'Turns the wheel over the target, by 5 notches unless told. Queries scroll by themselves.',
    args: z.tuple([target, z.enum(['up', 'down', 'left', 'right']), z.number().min(1).max(200).optional()]),
  },
  type: {
    kind: 'input',
    signature: '(text: string, options?: { into?: Target; replace?: boolean }): void',
    doc: 'Enters exactly this text, in any language, and reads it back. `into` focuses the field first; `replace` clears it. It never submits: a newline is a line break in a multi-line field and an error elsewhere. A date or time field takes 2030-12-31 or 23:59. It fails if the field changes the value, also later when it is left. Into a spreadsheet cell it replaces the content and commits it: 1250.4 is a number in any locale, 007 stays text, and only an = that the script wrote begins a formula.',
    args: z.tuple([
      text.pipe(z.string().max(MAX_TEXT)),
      z.strictObject({ into: target.optional(), replace: z.boolean().optional() }).optional(),
    ]),
  },
  press: {
    kind: 'input',
    signature: '(keys: string): void',
    doc: 'Presses one key or chord: "enter", "pagedown", "ctrl+s", "alt+f4".',
    args: z.tuple([text]),
  },
  choose: {
    kind: 'input',
    signature: '(target: Target, option: string | number, options?: { partial?: boolean }): void',
    doc: "Picks an option of a combo box, list or tab list by its whole name in any letter case, with `partial` by a part of it, or sets a slider to a number. It opens a closed box itself, and if nothing fits its error lists the options. In a tree, 'Fruit > Pear' unfolds the way.",
    args: z.tuple([target, text, z.strictObject({ partial: z.boolean().optional() }).optional()]),
  },
  menu: {
    kind: 'input',
    signature: '(...path: string[]): void',
    doc: "Picks an item by its whole name from the front window's menu bar, or from the menu that is open: menu('File', 'Save As').",
    args: z.array(name).min(1).max(8),
  },
  longPress: { kind: 'input', signature: '(target: Target): void', doc: 'Presses and holds.', args: z.tuple([target]) },
  swipe: {
    kind: 'input',
    signature: '(from: Target, to: Target): void',
    doc: 'Swipes; with a mouse, the same as drag.',
    args: z.tuple([target, target]),
  },
  launch: {
    kind: 'input',
    signature: '(app: string, options?: { restart?: boolean }): AppWindow',
    doc: 'Starts an installed application by name and waits for its window. `restart` closes and reopens one that is running without its accessibility tree, if the user agrees.',
    args: z.tuple([name, z.strictObject({ restart: z.boolean().optional() }).optional()]),
  },
  open: {
    kind: 'input',
    signature: '(pathOrUrl: string, options?: { with?: string }): AppWindow',
    doc: 'Opens a file, folder or address in its usual application, or the one named, and waits for the window.',
    args: z.tuple([name, z.strictObject({ with: name.optional() }).optional()]),
  },
  focus: {
    kind: 'input',
    signature: '(windowTitle: string): AppWindow',
    doc: 'Brings a window to the front, by title or application.',
    args: z.tuple([name]),
  },
  find: {
    kind: 'look',
    signature: '(query: Query, options?: { timeout?: number }): UiElement',
    doc: 'Waits for the one element that fits, 10 s unless told, and throws when time runs out.',
    args: z.tuple([target, z.strictObject({ timeout: z.number().min(0).max(MAX_TIMEOUT_MS).optional() }).optional()]),
  },
  findAll: {
    kind: 'look',
    signature: '(query: Query, options?: { showing?: boolean }): UiElement[]',
    doc: 'All that fit now, in reading order, scrolled-out ones too, or with `showing` only those in view. It reads on and scrolls until it has seen all, and otherwise throws `incomplete`. So do exists, read and waitFor.',
    args: z.tuple([query, showing]),
  },
  exists: {
    kind: 'look',
    signature: '(query: Query, options?: { showing?: boolean }): boolean',
    doc: 'Whether anything fits now. Does not wait. In a window without a tree, only `showing` can say no.',
    args: z.tuple([target, showing]),
  },
  waitFor: {
    kind: 'look',
    signature:
      '(query: Query | Query[], options?: { gone?: boolean; showing?: boolean; timeout?: number }): UiElement | true',
    doc: 'Waits until something fits and is enabled, or with `gone` until nothing fits. Of several queries it gives the element that comes first. Throws when time runs out: after 10,000 ms, or a `timeout` of up to 600,000.',
    args: z.tuple([
      z.preprocess((value) => [value].flat(), z.array(target).min(1).max(8)),
      z
        .strictObject({
          gone: z.boolean().optional(),
          showing: z.boolean().optional(),
          timeout: z.number().min(0).max(MAX_TIMEOUT_MS).optional(),
        })
        .optional(),
    ]),
  },
  read: {
    kind: 'look',
    signature: '(target: Target, options?: { showing?: boolean }): string',
    doc: "The whole text of a field, table, page or window, scrolled-out parts too. A table's rows are lines, with tabs between cells. A window without a tree needs `showing`.",
    args: z.tuple([target, showing]),
  },
  windows: { kind: 'look', signature: '(): AppWindow[]', doc: 'The open windows, topmost first.', args: z.tuple([]) },
  'files.list': {
    kind: 'look',
    signature: '(dir: string): FileInfo[]',
    doc: 'What a folder holds. Paths may begin with `~`; relative ones start there. Hidden files are out of reach.',
    args: z.tuple([name]),
  },
  'files.stat': {
    kind: 'look',
    signature: '(path: string): FileInfo | null',
    doc: 'Null when there is no such file.',
    args: z.tuple([name]),
  },
  'files.read': {
    kind: 'look',
    signature: '(path: string, options?: { encoding?: string }): string',
    doc: 'The text of a plain, CSV, xlsx, xls, ods, docx, odt, odp or PDF file, or of a scan or photo.',
    args: z.tuple([name, textOptionsSchema.optional()]),
  },
  'files.rows': {
    kind: 'look',
    signature:
      "(path: string, options?: { sheet?: string | number; header?: number | string; hiddenRows?: 'skip' | 'include'; totals?: 'skip' | 'include'; encoding?: string }): Record<string, string>[]",
    doc: 'The records of a CSV, TSV, xlsx, xls or ods file, keyed by its column headers, without titles and totals. Cells are strings, as files.read shows them. The sheet is the one that was left open. Where the table is ambiguous it throws, and names the option that settles it.',
    args: z.tuple([name, tableOptionsSchema.optional()]),
  },
  each: {
    kind: 'other',
    signature:
      '<T>(items: T[], body: (item: T, index: number) => void, options?: { key?: (item: T) => string; check?: (item: T) => unknown }): void',
    doc: 'Does the same work on many records, and stops at the first that fails. `check` is read-only, and is tried for a few seconds after each body; if it cannot tell, as when it matches the middle of a text, the loop stops too. When the work is run again, items that are done are skipped, and one that broke halfway is redone only if `check` says that it is not there.',
    args: z.array(z.unknown()),
  },
  at: {
    kind: 'other',
    signature: '(x: number, y: number): Point',
    doc: 'Turns a place in an observation, such as @x,y, into a point of the screen.',
    args: z.tuple([z.number(), z.number()]),
  },
  wait: {
    kind: 'other',
    signature: '(ms: number): void',
    doc: 'Sleeps. Waiting for an element is nearly always better.',
    args: z.tuple([z.number().min(0).max(MAX_WAIT_MS)]),
  },
  secret: {
    kind: 'other',
    signature: '(name: string): string',
    doc: "Stands for a secret from the user's settings. Only `type` turns it into the real text.",
    args: z.tuple([name]),
  },
  log: { kind: 'look', signature: '(...values: unknown[]): void', doc: 'Prints values.', args: z.array(z.unknown()) },
  remember: {
    kind: 'other',
    signature: '(key: string, value: unknown): void',
    doc: 'Keeps plain data for later scripts and checks of this run. Variables do not last.',
    args: z.tuple([name, z.unknown().optional()]),
  },
  recall: {
    kind: 'other',
    signature: '(key: string): any',
    doc: 'What `remember` kept, or undefined.',
    args: z.tuple([name]),
  },
} as const satisfies Record<string, Entry>;

export type CallName = keyof typeof API;
export type Args<N extends CallName> = z.infer<(typeof API)[N]['args']>;
export const VERB_NAMES = Object.keys(API) as CallName[];

/** How many of a call's first arguments are targets. So are the options `into` and `near`, wherever they stand. */
const TARGET_ARGUMENTS: Partial<Record<string, number>> = {
  click: 1,
  hover: 1,
  drag: 2,
  swipe: 2,
  scroll: 1,
  choose: 1,
  longPress: 1,
  find: 1,
  findAll: 1,
  exists: 1,
  waitFor: 1,
  read: 1,
} satisfies Partial<Record<CallName, number>>;

export const VERBS: ReadonlyMap<string, Entry> = new Map(Object.entries(API));
export const doesWork = (call: string): boolean => VERBS.get(call)?.kind === 'input' || call === 'each';
export const targetCount = (call: string): number => TARGET_ARGUMENTS[call] ?? 0;

const union = (names: readonly string[]): string => names.map((one) => `'${one}'`).join(' | ');

const TYPES = `type Role = ${union(ROLES)};
type State = ${union(STATES)};
/**
 * \`name\` is the label, or the text itself; case and a closing ":" or "…" do not matter, and an exact name beats a
 * partial one. \`window\` is part of a title, or an application; without it a query looks only where the work
 * is: in what was last launched, opened, focused or named, or else first matched, and in its dialogs. Alone it means the window itself, which read() takes.
 * \`near\` picks the match closest to some text or element, such as the one in its row. \`nth\` counts from 0.
 * A query that fits several elements fails and lists them. A spreadsheet's cell is { role: 'cell', name: 'B7' }.
 */
interface Query { role?: Role; name?: string; window?: string; near?: string | Target; nth?: number }
/** In screen pixels. */
interface Point { x: number; y: number }
/** With the state 'unreadable', the system does not tell its text or whether it is on. A plain 'menuitem' may be ticked on the screen with no state to tell it. */
interface UiElement { id: number; role: Role; name: string; value?: string; states: State[]; window: string; bounds: Point & { width: number; height: number } }
/** A number is a mark id. An input waits up to 10 s for its target to be there, enabled and still, and brings it into view. */
type Target = number | UiElement | Query | Point;
interface AppWindow { title: string; app: string; focused: boolean; minimised: boolean; bounds: UiElement['bounds'] }
/** \`modified\` is in milliseconds since 1970. */
interface FileInfo { name: string; path: string; type: 'file' | 'folder'; size: number; modified: number }`;

/** The API as TypeScript declarations, without the verbs that a device lacks, or with only the calls that look. */
export function declarations({
  lacks = [],
  lookOnly = false,
}: { lacks?: readonly Action['verb'][]; lookOnly?: boolean } = {}): string {
  const offered = VERB_NAMES.filter(
    (call) => !lacks.some((verb) => verb === call) && (!lookOnly || API[call].kind === 'look'),
  );
  const plain = offered.filter((call) => !call.includes('.'));
  const files = offered.filter((call) => call.startsWith('files.'));
  return [
    TYPES,
    ...plain.map((call) => `/** ${API[call].doc} */\ndeclare function ${call}${API[call].signature};`),
    'declare const files: {',
    ...files.map((call) => `  /** ${API[call].doc} */\n  ${call.slice('files.'.length)}${API[call].signature};`),
    '};',
  ].join('\n');
}
