import { contains, type Point, type Rect } from '../../../src-shared/geometry';
import { type Box, type Control, libraryOf } from '../xa11y-element';

export const FLAGS = { shift: 1 << 17, ctrl: 1 << 18, alt: 1 << 19, cmd: 1 << 20 };
/** What the keys with the codes from 0 give. */
export const LAYOUTS = {
  american: { plain: 'asdfhgzxcv§bqweryt123465=97-80]ou[ip', shifted: 'ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP', n: 45 },
  french: { plain: 'qsdfhgwxcv@bazeryt&é"\'§(-çè)!à$ou^ip', shifted: 'QSDFHGWXCV#BAZERYT123465_97°80*OU¨IP', n: 45 },
};
export const SWATCH: [number, number, number] = [224, 112, 16];

export interface MacEvent {
  kind: number;
  flags: number;
  /** By CGEventField. */
  fields: Record<number, number>;
  place?: Point;
  text?: string;
  lines?: [number, number];
}

export interface MacWindow {
  id: number;
  pid: number;
  title: string;
  level: number;
  /** In points. */
  place: Rect;
  isShown: boolean;
  text: string;
  caret: number;
  isAllSelected: boolean;
}

const ax = (role: string, subrole?: string) => ({ raw: { ax_role: role, ...(subrole && { ax_subrole: subrole }) } });
const boxOf = ({ x, y, width, height }: Rect): Box => [x, y, width, height];

/** A Mac in memory: a Retina display, a plain one to its left, and an editor whose windows have a swatch, a button and a text. */
export class Mac {
  displays = [
    { place: { x: 0, y: 0, width: 500, height: 400 }, scale: 2 },
    { place: { x: -300, y: 100, width: 300, height: 300 }, scale: 1 },
  ];
  bundles = new Map([
    [50, '/Applications/Pad.app/Contents/MacOS/Pad'],
    [60, '/System/Library/CoreServices/Dock.app/Contents/MacOS/Dock'],
  ]);
  /** Topmost first. */
  windows: MacWindow[] = [];
  layout = LAYOUTS.american;
  allowed = { accessibility: true, recording: true };
  prompts: string[] = [];
  isLocked = false;
  /** It makes Chinese of any key that is no shortcut. */
  hasInputMethod = false;
  /** Called after each key. */
  onKey?: () => void;
  frozen = new Set<number>();
  woken = new Set<number>();
  heldFlags = 0;
  pointer: Point = { x: 0, y: 0 };
  posted: MacEvent[] = [];
  /** What the editor has received. */
  got = { clicks: 0, down: 0, up: 0, scrolls: [] as string[], commands: [] as string[] };
  /** Null is a promise. */
  clipboard: Map<string, Buffer | null>[] = [];
  /** Run on the run loop. */
  readonly pending: (() => void)[] = [];
  tap?: (event: MacEvent) => void;
  keepPromise?: () => void;
  #lastId = 100;

  constructor() {
    this.open('Dock', { x: 0, y: 0, width: 500, height: 400 }, { pid: 60, level: 20 });
  }

  open(title: string, place: Rect = { x: -200, y: 120, width: 400, height: 240 }, more: Partial<MacWindow> = {}) {
    const blank = { text: '', caret: 0, isAllSelected: false };
    const window = { id: ++this.#lastId, pid: 50, title, level: 0, place, isShown: true, ...blank, ...more };
    this.windows.push(window);
    this.raise(window);
    return window;
  }

  raise(window: MacWindow) {
    this.windows = [window, ...this.windows.filter((one) => one !== window)].sort((a, b) => b.level - a.level);
  }

  get front() {
    return this.windows.find(({ level, isShown }) => level === 0 && isShown);
  }

  get #menu() {
    return this.windows.find(({ level }) => level === 101);
  }

  third({ place }: MacWindow, index: number): Rect {
    return { ...place, y: place.y + (index * place.height) / 3, height: place.height / 3 };
  }

  characterOf(code: number, isShifted: boolean) {
    if (code === this.layout.n) return isShifted ? 'N' : 'n';
    return (isShifted ? this.layout.shifted : this.layout.plain)[code] ?? '';
  }

  /** Red, green and blue of the topmost of these windows at a point. Text is a black bar as long as itself. */
  colourAt(point: Point, windows: readonly MacWindow[]): number[] {
    const window = windows.find(({ place, level }) => level !== 20 && contains(place, point));
    if (!window) return [0, 0, 80];
    if (window.pid !== 50) return [255, 0, 255];
    if (contains(this.third(window, 0), point)) return SWATCH;
    return contains({ ...this.third(window, 2), width: 4 * window.text.length, height: 12 }, point)
      ? [0, 0, 0]
      : [255, 255, 255];
  }

  /** An event that enters the system, from anyone. */
  post(event: MacEvent) {
    this.posted.push(event);
    this.pointer = event.place ?? this.pointer;
    this.pending.push(() => this.tap?.({ place: this.pointer, ...event }));
    if (event.kind === 10) return (this.#key(event), this.onKey?.());
    const under = this.windows.find(
      ({ place, level, isShown }) => isShown && level !== 20 && contains(place, this.pointer),
    );
    const isOn = (index: number) => under?.level === 0 && contains(this.third(under, index), this.pointer);
    if (event.kind === 22 && isOn(0)) this.got.scrolls.push(event.lines![0] > 0 ? 'up' : 'down');
    if (event.kind === 1 && isOn(0)) this.got.down++;
    if (event.kind === 1 && under?.level === 0) this.raise(under);
    if (event.kind !== 2) return;
    if (isOn(0)) this.got.up++;
    if (isOn(1)) this.got.clicks++;
    if (under && under === this.#menu) this.got.commands.push(this.pointer.y < 44 ? 'New' : 'Save');
    if (this.#menu) this.windows = this.windows.filter((one) => one !== this.#menu);
    else if (contains({ x: 60, y: 0, width: 40, height: 24 }, this.pointer))
      this.open('', { x: 60, y: 24, width: 120, height: 40 }, { level: 101 });
  }

  #key({ flags, fields, text }: MacEvent) {
    const window = this.front!;
    const code = fields[9]!;
    const insert = (added: string, erased = 0) => {
      if (window.isAllSelected) Object.assign(window, { text: '', caret: 0, isAllSelected: false });
      const start = Math.max(0, window.caret - erased);
      window.text = window.text.slice(0, start) + added + window.text.slice(window.caret);
      window.caret = start + added.length;
    };
    const character = this.characterOf(code, (flags & FLAGS.shift) !== 0);
    if (flags & FLAGS.cmd) {
      this.got.commands.push(`cmd+${character || code}`);
      if (character === 'a') window.isAllSelected = true;
      if (character !== 'v') return;
      // The application asks in its own time, and the promise is kept only on the run loop.
      this.pending.push(() => {
        const flavour = 'public.utf8-plain-text';
        if (this.clipboard[0]?.get(flavour) === null) this.keepPromise?.();
        insert(this.clipboard[0]?.get(flavour)?.toString() ?? '');
      });
    } else if (flags & FLAGS.ctrl) window.caret = character === 'a' ? 0 : window.caret;
    else if (code === 0x33) insert('', 1);
    else if (code === 0x7b) window.caret--;
    else if (text ?? character) insert(this.hasInputMethod ? '啊' : (text ?? character));
  }

  #treeOf(window: MacWindow): Control {
    const text = (): Control => ({
      role: 'text_area',
      name: 'Notes',
      value: window.text,
      editable: true,
      focused: window === this.front,
      ...ax('AXTextArea'),
      box: boxOf(this.third(window, 2)),
    });
    return {
      role: 'window',
      name: window.title,
      box: boxOf(window.place),
      active: window === this.front,
      ...ax('AXWindow', 'AXStandardWindow'),
      inside: [
        { role: 'button', name: 'Count', box: boxOf(this.third(window, 1)), actions: ['press'], ...ax('AXButton') },
        { role: 'group', box: boxOf(this.third(window, 2)), ...ax('AXScrollArea'), inside: () => [text()] },
      ],
    };
  }

  /** A closed menu is in the tree, without a size. */
  #menuBar(): Control {
    const item = (name: string, y: number): Control => ({
      role: 'menu_item',
      name,
      ...ax('AXMenuItem'),
      box: this.#menu && [60, y, 120, 20],
    });
    const menu = (): Control[] => [
      {
        role: 'menu',
        box: this.#menu && boxOf(this.#menu.place),
        ...ax('AXMenu'),
        inside: [item('New', 24), item('Save', 44)],
      },
    ];
    const file: Control = {
      role: 'menu_item',
      name: 'File',
      box: [60, 0, 40, 24],
      ...ax('AXMenuBarItem'),
      inside: menu,
    };
    return { role: 'menu_bar', box: [0, 0, 500, 24], ...ax('AXMenuBar'), inside: [file] };
  }

  readonly library = libraryOf(
    (pid) => this.windows.filter((one) => one.pid === pid && one.level === 0).map((one) => this.#treeOf(one)),
    () => [this.front!.pid, this.#menuBar()],
  );
}
