import { contains, type Point, type Rect } from '../../../src-shared/geometry';
import { flat, type Text, type View, visible } from './views';

export const DPI = 320;
export const BAR = 48;
export const STOCK_KEYBOARD = 'com.android.inputmethod.latin/.LatinIME';
export const ADB_KEYBOARD = 'com.android.adbkeyboard/.AdbIME';
export const LAUNCHER = 'com.android.launcher3';
const TOUCH_SLOP = 16;
const LONG_PRESS_MS = 400;

export interface Window {
  type: 'BASE_APPLICATION' | 'APPLICATION' | 'APPLICATION_PANEL';
  /** An activity's class. */
  name: string;
  isSecure?: boolean;
  /** The text of the field that has the keyboard. */
  focus?: Text;
  /** `room` is the screen less its bars and the keyboard. A dialog's or popup's frame is its root's bounds. */
  build(room: Rect): View;
}

export interface OpenWindow extends Window {
  package: string;
  token: string;
}

export interface App {
  package: string;
  label: string;
  /** The schemes of the addresses that it opens. */
  schemes?: string[];
  start(address?: string): Window;
}

/** Android as far as adb sees it: tasks of windows, a keyboard, and where touches and keys go. */
export class System {
  readonly apps: App[] = [];
  /** Topmost last, both the tasks and the windows of each. */
  tasks: OpenWindow[][] = [];
  isLandscape = false;
  power: 'awake' | 'locked' | 'asleep' = 'awake';
  isKeyboardShown = false;
  keyboards = { installed: [STOCK_KEYBOARD], enabled: [STOCK_KEYBOARD], current: STOCK_KEYBOARD };
  recentsShown = 0;
  private opened = 0;

  constructor(readonly level: number) {}

  get screen(): Rect {
    return { x: 0, y: 0, width: this.isLandscape ? 1280 : 720, height: this.isLandscape ? 720 : 1280 };
  }

  get keyboard(): Rect {
    const height = Math.round(this.screen.height * 0.35);
    return { ...this.screen, y: this.screen.height - height, height };
  }

  get front(): OpenWindow {
    return this.tasks.at(-1)!.at(-1)!;
  }

  /** Bottom first. */
  get showing(): OpenWindow[] {
    const task = this.tasks.at(-1)!;
    return task.slice(task.findLastIndex(({ type }) => type === 'BASE_APPLICATION'));
  }

  viewsOf(window: OpenWindow): View {
    const { screen } = this;
    const bottom = this.isKeyboardShown ? this.keyboard.y : screen.height - BAR;
    const content = window.build({ ...screen, y: BAR, height: bottom - BAR });
    const decor = { kind: 'FrameLayout', bounds: screen, colour: '#ffffff', children: [content] };
    return visible(window.type === 'BASE_APPLICATION' ? decor : content, screen)!;
  }

  launch(name: string, address?: string) {
    const app = this.apps.find((one) => one.package === name)!;
    const running = this.tasks.find((task) => task[0]!.package === name);
    this.tasks = [...this.tasks.filter((task) => task !== running), running && !address ? running : []];
    this.isKeyboardShown = false;
    if (!running || address) this.open(app.start(address), name);
  }

  open(window: Window, owner = this.front.package) {
    this.tasks.at(-1)!.push({ ...window, package: owner, token: (0xa1b200 + ++this.opened).toString(16) });
    this.isKeyboardShown = false;
  }

  close() {
    if (this.front.package === LAUNCHER) return;
    this.tasks.at(-1)!.pop();
    this.tasks = this.tasks.filter((task) => task.length > 0);
    this.isKeyboardShown = false;
  }

  touch(from: Point, to: Point, ms: number, holdsFirst = false) {
    if (this.power !== 'awake') return;
    if (this.isKeyboardShown && contains(this.keyboard, from)) return this.commit('q');
    const under = flat(this.viewsOf(this.front)).filter(({ bounds }) => contains(bounds, from));
    const innermost = (handler: keyof View) => under.findLast((view) => view[handler]);
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    if (under.length === 0) return this.close();
    if (holdsFirst) return innermost('onDrag')?.onDrag!(to);
    const [swiped, scrolled] = [innermost('onSwipe'), innermost('onScroll')];
    if (swiped && Math.abs(dx) > Math.max(TOUCH_SLOP, Math.abs(dy))) return swiped.onSwipe!(dx < 0 ? 'left' : 'right');
    if (scrolled && Math.abs(dy) > TOUCH_SLOP)
      return scrolled.onScroll!(-Math.sign(dy) * (Math.abs(dy) - TOUCH_SLOP + glide(Math.abs(dy), ms)));
    // A finger that nothing took over presses what it has stayed on.
    if (!contains((innermost('onTap') ?? under.at(-1)!).bounds, to)) return;
    if (ms >= LONG_PRESS_MS && innermost('onLongPress')) return innermost('onLongPress')!.onLongPress!();
    const { field, bounds } = innermost('field') ?? {};
    if (!field) return innermost('onTap')?.onTap!();
    const caret = Math.min(field.content.value.length, Math.max(0, Math.round((from.x - bounds!.x - 16) / 16)));
    this.front.focus = Object.assign(field.content, { caret, isSelected: false });
    this.isKeyboardShown = true;
  }

  /** Puts text at the caret, as a keyboard does. */
  commit(text: string, { back = 0, ahead = 0 } = {}) {
    const { focus } = this.front;
    if (!focus || this.power !== 'awake') return;
    const [start, end] = focus.isSelected ? [0, Infinity] : [Math.max(0, focus.caret - back), focus.caret + ahead];
    const value = focus.value.slice(0, start) + text + focus.value.slice(end);
    Object.assign(focus, { value, caret: start + text.length, isSelected: false });
  }

  key(code: string, withCtrl = false) {
    const { focus } = this.front;
    const move = (caret: number) =>
      focus && Object.assign(focus, { caret: Math.min(Math.max(0, caret), focus.value.length), isSelected: false });
    const field = flat(this.viewsOf(this.front)).find((view) => focus && view.field?.content === focus)?.field;
    if (code === 'BACK' && this.isKeyboardShown) this.isKeyboardShown = false;
    else if (code === 'BACK') this.close();
    else if (code === 'HOME') this.launch(LAUNCHER);
    else if (code === 'APP_SWITCH') this.recentsShown++;
    else if (code === 'DEL') this.commit('', { back: 1 });
    else if (code === 'FORWARD_DEL') this.commit('', { ahead: 1 });
    else if (code === 'MOVE_END') move(Infinity);
    else if (code === 'DPAD_LEFT') move((focus?.caret ?? 0) - 1);
    else if (code === 'ENTER' && field?.isMultiline) this.commit('\n');
    else if (code === 'ENTER') field?.onEnter?.();
    else if (code === 'A' && withCtrl && focus) focus.isSelected = true;
    else if (/^[A-Z\d]$/.test(code)) this.commit(code.toLowerCase());
  }
}

/** How far a list goes on after the finger has left, by the curve of Android's OverScroller. */
function glide(pixels: number, ms: number) {
  const friction = 0.015 * 9.80665 * 39.37 * DPI * 0.84;
  return Math.round(friction * ((0.35 * (pixels / ms) * 1000) / friction) ** 1.736);
}
