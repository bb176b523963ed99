import { localTrees } from '../../../src-main/devices/trees/native/trees';
import { automationSource } from '../../../src-main/devices/trees/native/automation/source';
import type { AppWindow, Device, Gesture } from '../../../src-main/ports/device';
import { contains, type Point, type Rect } from '../../../src-shared/geometry';
import { formatChord } from '../../../src-shared/keys';
import { FakeDesktop } from '../fake-device';
import { type Box, type Control, elementOf, titleBar, uia } from './elements';

export const FRAME: Box = [0, 0, 800, 600];
const SCREEN = { x: 0, y: 0, width: 1000, height: 700 };
const rectOf = ([x = 0, y = 0, width = 0, height = 0]: readonly number[] = []): Rect => ({ x, y, width, height });

/** A window of a stand-in application. */
export interface Pane extends Partial<Pick<AppWindow, 'kind' | 'owner' | 'modal'>> {
  title: string;
  app: string;
  box?: Box;
  inside(): Control[];
  key?(chord: string): void;
  type?(text: string): void;
  scroll?(notches: number): void;
}

/** Windows in memory. Its trees are made by the real driver, of elements with the shapes that UI Automation gives. */
export class Pc extends FakeDesktop {
  /** Topmost first. Their titles are their ids. */
  panes: Pane[] = [];

  show(pane: Pane): Pane {
    this.panes.unshift(pane);
    this.changed();
    return pane;
  }

  hide(pane: Pane): void {
    this.panes = this.panes.filter((one) => one !== pane);
    this.changed();
  }

  override device(home: string): Device {
    const base = super.device(home);
    const capture = async (rect = SCREEN) => ({ rect, pixels: new Uint8Array(rect.width * rect.height * 4) });
    const screen = { ...base.screen, capture, bounds: async () => SCREEN, windows: async () => this.#stack() };
    const elements = automationSource(async ({ id }) => {
      const pane = this.panes.find(({ title }) => title === id);
      return pane && { element: elementOf(this.#topOf(pane)), zoom: 1 };
    });
    const trees = localTrees(elements, screen, 'automation');
    trees.onChange = (listener) => base.trees.onChange(listener);
    return { ...base, screen, trees, input: { ...base.input, perform: (gesture) => this.#perform(gesture) } };
  }

  get #front(): Pane {
    return this.panes.find(({ kind }) => kind !== 'popup')!;
  }

  #stack(): AppWindow[] {
    return this.panes.map((pane) => {
      const { title, app, kind = 'normal', owner, modal = false } = pane;
      const [bounds, state] = [rectOf(pane.box ?? FRAME), pane === this.#front ? 'focused' : 'shown'] as const;
      return {
        id: title,
        title,
        app,
        pid: Buffer.from(app).reduce((sum, byte) => sum + byte),
        kind,
        owner,
        modal,
        bounds,
        frame: bounds,
        state,
      };
    });
  }

  #topOf(pane: Pane): Control {
    const bounds = pane.box ?? FRAME;
    const inside = () => [...(pane.kind === 'popup' ? [] : [titleBar(bounds)]), ...pane.inside()];
    return uia('Window', pane.title, { bounds, inside });
  }

  async #perform(gesture: Gesture): Promise<void> {
    if (gesture.kind === 'click') await this.#click(gesture.point);
    else if (gesture.kind === 'scroll') this.#front.scroll?.(gesture.amount * (gesture.direction === 'up' ? -1 : 1));
    else if (gesture.kind === 'type') {
      this.received.push(`type ${gesture.text}`);
      this.#front.type?.(gesture.text);
    } else if (gesture.kind === 'press') {
      this.received.push(`press ${formatChord(gesture.chord)}`);
      this.#front.key?.(formatChord(gesture.chord));
    }
    this.changed();
  }

  async #click(point: Point): Promise<void> {
    const under = async (control: Control): Promise<Control[]> => {
      const { inside = [], className } = control;
      if (className === 'NUIScrollbar') return [];
      const inner = await Promise.all((typeof inside === 'function' ? await inside() : inside).map(under));
      return [...(contains(rectOf(control.bounds), point) ? [control] : []), ...inner.flat()];
    };
    const pane = this.panes.find(({ box }) => contains(rectOf(box ?? FRAME), point))!;
    const hit = (await under(this.#topOf(pane))).findLast((one) => one.onClick ?? one.canInvoke);
    this.received.push(`click ${hit?.name ?? 'nothing'}`);
    hit?.onClick?.();
  }
}

/** With one window, which shows these controls. */
export function pcWith(app: string, inside: () => Control[], more: Partial<Pane> = {}): Pc {
  const pc = new Pc();
  pc.show({ title: 'Main', app, inside, ...more });
  return pc;
}
