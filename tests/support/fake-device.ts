import type { ElementState, Role } from '../../src-shared/elements';
import { Failure } from '../../src-shared/failure';
import { contains, type Point, type Rect } from '../../src-shared/geometry';
import { formatChord } from '../../src-shared/keys';
import { WHOLE } from '../../src-main/ports/coverage';
import type { AppWindow, Device, Gesture, PersonInput, TreeNode } from '../../src-main/ports/device';

export interface Widget {
  role: Role;
  name: string;
  value?: string;
  states?: ElementState[];
  /** Called on a click, and on Enter when it has the focus or is the default. */
  press?(): void;
  /** Keys do not change its value. */
  isDeaf?: boolean;
  /** Shown while this menu is open. */
  items?: Widget[];
  /** Always shown, in the rows below it. */
  children?: Widget[];
  /** Of a document or a link. */
  address?: string;
}

export interface FakeWindow extends Partial<Pick<AppWindow, 'app' | 'kind' | 'owner' | 'runsCommands'>> {
  title: string;
  /** One a row, from the top. */
  widgets: Widget[];
  focused?: Widget;
}

const SCREEN: Rect = { x: 0, y: 0, width: 1200, height: 800 };
const WIDTH = 300;
const ROW = 20;

export const button = (name: string, press?: () => void): Widget => ({ role: 'button', name, press });
export const field = (name: string, ...states: ElementState[]): Widget => ({
  role: 'textbox',
  name,
  value: '',
  states: ['editable', ...states],
});
export const label = (name: string): Widget => ({ role: 'text', name });

/** A desktop in memory: up to four windows side by side, whose ids are their titles. */
export class FakeDesktop {
  /** What the applications got, such as `click Save`, `type Name: Ada`, `press enter` and `launch Notes`. */
  readonly received: string[] = [];
  /** Called before an input takes effect, and before each other call. It may throw. */
  onInput?: (input: string) => void;
  onCall?: () => void;
  releases = 0;
  /** How often something has been copied. */
  copies = 0;
  private readonly columns: (FakeWindow | undefined)[] = [];
  private front?: FakeWindow;
  private menu?: Widget;
  private isAllSelected = false;
  private readonly keys = new Map<Widget, string>();
  private readonly watchers = new Set<() => void>();
  private readonly listeners = new Set<(input: PersonInput) => void>();

  constructor(...windows: FakeWindow[]) {
    for (const window of windows) this.open(window);
  }

  open(window: FakeWindow): void {
    this.columns[[0, 1, 2, 3].find((column) => !this.columns[column]) ?? 3] = window;
    this.front = window;
    this.changed();
  }

  close(window: FakeWindow): void {
    this.columns[this.columns.indexOf(window)] = undefined;
    this.front = this.windows[0];
    this.changed();
  }

  changed(): void {
    for (const watcher of this.watchers) watcher();
  }

  moveMouse(): void {
    for (const listener of this.listeners) listener({ kind: 'pointer', point: { x: 1, y: 1 } });
  }

  boundsOf(window: FakeWindow, widget?: Widget): Rect {
    const x = this.columns.indexOf(window) * WIDTH;
    if (!widget) return { ...SCREEN, x, width: WIDTH };
    return {
      x,
      y: this.rowsOf(window).indexOf(widget) * ROW,
      width: WIDTH,
      height: ROW * this.rowsOf({ widgets: [widget] }, false).length,
    };
  }

  device(home: string): Device {
    const answer = async <T>(give: () => T): Promise<T> => (this.onCall?.(), give());
    const listen = <T>(all: Set<T>, one: T) => (all.add(one), () => void all.delete(one));
    const appNamed = (name: string) => answer(() => ({ id: name, name, aliases: [], isTerminal: false }));
    const launch = async ({ name }: { name: string }): Promise<void> => {
      this.receive(`launch ${name}`);
      this.open({ title: `${name} ${this.received.length}`, app: name, widgets: [] });
    };
    return {
      platform: { name: 'a test desktop', habits: '', lacks: [], home },
      screen: {
        bounds: () => answer(() => SCREEN),
        windows: () => answer(() => this.windows.map((window) => this.describe(window))),
        capture: (rect = SCREEN) => answer(() => ({ rect, pixels: new Uint8Array() })),
        activate: (id) => answer(() => void (this.front = this.windows.find(({ title }) => title === id))),
        exclude() {},
        onRedraw: () => () => {},
      },
      trees: {
        read: ({ id }) => answer(() => ({ root: this.treeOf(id), omissions: [], coverage: WHOLE })),
        refresh: (key) => answer(() => this.nodeOf(key)),
        passage: (key) => answer(() => ({ text: textOf(this.nodeOf(key)), coverage: WHOLE })),
        addressOf: (key) => answer(() => [...this.keys].find(([, own]) => own === key)?.[0].address),
        cell: () => answer(() => undefined),
        reveal: () => answer(() => false),
        focus: () => answer(() => false),
        setValue: () => answer(() => false),
        onChange: (watcher) => listen(this.watchers, watcher),
      },
      input: {
        // It does not look at the signal, so that a late gesture shows in the log.
        perform: async (gesture) => this.perform(gesture),
        release: async () => {
          this.releases++;
        },
        clipboardStamp: async () => String(this.copies),
        onPerson: (listener) => listen(this.listeners, listener),
      },
      apps: {
        list: () => answer(() => []),
        find: appNamed,
        handlerOf: () => appNamed('Viewer'),
        launch,
        restart: ({ app }) => launch({ name: app }),
      },
      close: async () => {},
    };
  }

  private get windows(): FakeWindow[] {
    const open = this.columns.filter((window) => window !== undefined);
    return open.sort((a, b) => Number(b === this.front) - Number(a === this.front));
  }

  private rowsOf({ widgets }: Pick<FakeWindow, 'widgets'>, withMenu = true): Widget[] {
    return widgets.flatMap((widget) => [
      widget,
      ...(widget === this.menu && withMenu ? (widget.items ?? []) : []),
      ...this.rowsOf({ widgets: widget.children ?? [] }, withMenu),
    ]);
  }

  private describe(window: FakeWindow): AppWindow {
    const { title, app = title, kind = 'normal', owner, runsCommands } = window;
    const bounds = this.boundsOf(window);
    const state = window === this.front ? 'focused' : 'shown';
    return { id: title, title, app, kind, owner, runsCommands, bounds, frame: bounds, state, modal: false };
  }

  private treeOf(id: string): TreeNode | undefined {
    const window = this.windows.find(({ title }) => title === id);
    if (!window) return undefined;
    const node = (widget: Widget): TreeNode => {
      const { role, name, value, states = [], items = [] } = widget;
      const key = this.keys.get(widget) ?? `widget ${this.keys.size}`;
      this.keys.set(widget, key);
      const bounds = this.boundsOf(window, widget);
      const children = (widget === this.menu ? items : (widget.children ?? [])).map(node);
      return {
        key,
        role,
        name,
        value,
        bounds,
        children,
        states: widget === window.focused ? [...states, 'focused'] : states,
      };
    };
    return {
      key: id,
      role: 'window',
      name: id,
      states: [],
      bounds: this.boundsOf(window),
      children: window.widgets.map(node),
    };
  }

  private nodeOf(key: string): TreeNode | undefined {
    const all = (node?: TreeNode): TreeNode[] => (node ? [node, ...node.children.flatMap(all)] : []);
    return this.windows.flatMap(({ title }) => all(this.treeOf(title))).find((node) => node.key === key);
  }

  private receive(input: string): void {
    this.onInput?.(input);
    this.received.push(input);
  }

  private perform(gesture: Gesture): void {
    const focused = this.front?.focused;
    if (gesture.kind === 'click') this.click(gesture.point);
    else if (gesture.kind === 'type') {
      this.receive(`type ${focused?.name}: ${gesture.text}`);
      if (focused && !focused.isDeaf) focused.value = (this.isAllSelected ? '' : focused.value) + gesture.text;
    } else if (gesture.kind === 'press') {
      this.receive(`press ${formatChord(gesture.chord)}`);
      if (formatChord(gesture.chord) === 'ctrl+c' && this.isAllSelected) this.copies++;
      const byDefault = this.front?.widgets.find(({ states }) => states?.includes('default'));
      if (gesture.chord.key === 'enter') (focused?.role === 'button' ? focused : byDefault)?.press?.();
    } else this.receive(gesture.kind);
    this.isAllSelected = this.received.at(-1) === 'press ctrl+a';
    this.changed();
  }

  private click(point: Point): void {
    const window = this.windows.find((one) => contains(this.boundsOf(one), point));
    const widget = window && this.rowsOf(window)[Math.floor(point.y / ROW)];
    this.receive(`click ${widget?.name ?? 'nothing'}`);
    this.front = window ?? this.front;
    this.menu = widget?.items && widget;
    if (window && widget?.role !== 'menuitem') window.focused = widget;
    widget?.press?.();
  }
}

function textOf(node: TreeNode | undefined): string {
  const inner = node?.role === 'document' || node?.role === 'form' ? node.children : [];
  return node?.value ?? inner.map((one) => textOf(one) || one.name).join('\n');
}

export function lostDevice(): Failure {
  return new Failure('device', 'lost', 'The display is gone.', 'Start it again.');
}
