import path from 'node:path';
import { BrowserWindow, type Display, nativeTheme, type Point, type Rectangle, screen } from 'electron';
import { type CallInput, ORIGIN, type Push } from '../../../src-shared/bridge';
import type { Settings } from '../../../src-shared/settings';
import { clock } from '../../base/clock';
import { PUSH_CHANNEL } from './channels';
import { floatingOptions, showOnAllWorkspaces } from './floating';
import { iconPath } from './icons';
import { anchorClearOf, anchorOf, boundsAt, roomAt, roundedShape } from './placement';

type Place = NonNullable<Settings['overlayPlace']>;

const DEFAULT_PLACE: Place = { x: 0.5, y: 0.14 };
const RELOAD_DELAY_MS = 300;
const BACKGROUNDS = { dark: '#1c1d21', light: '#fbfbfc' };

/** The one window, which is the bar, the panel or the pill. The page says how large; this decides where. */
export class OverlayWindow {
  readonly native = new BrowserWindow({
    icon: iconPath('icon'),
    width: 680,
    height: 56,
    show: false,
    frame: false,
    resizable: false,
    maximizable: false,
    fullscreenable: false,
    alwaysOnTop: true,
    skipTaskbar: true,
    ...floatingOptions(),
    // A window manager keeps a toolbar out of the task list, and does not fall back on it when a window closes.
    ...(process.platform === 'linux' && { type: 'toolbar' }),
    webPreferences: {
      preload: path.join(import.meta.dirname, '../preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      // The hidden page stays laid out and painted, so that it opens at once.
      backgroundThrottling: false,
    },
  });
  place = DEFAULT_PLACE;
  /** For a system on which a window cannot take the keyboard by itself. */
  onFocusWanted = (): void => {};
  #shape: CallInput<'resize'> = { width: 680, height: 56, radius: 12, showsRun: false };
  #display: Display = screen.getPrimaryDisplay();
  /** Where it stands for now instead of its place: while it is dragged, or out of a run's way. */
  #away: Point | undefined;
  /** What it last had to keep clear of, and must not grow over. */
  #target: Rectangle | undefined;

  constructor(title = 'OSCAR') {
    this.native.setTitle(title);
    this.native.on('page-title-updated', (event) => event.preventDefault());
    const page = this.native.webContents;
    page.setWindowOpenHandler(() => ({ action: 'deny' }));
    page.on('will-navigate', (event) => event.preventDefault());
    // A page that dies as it loads comes here again.
    page.on('render-process-gone', () => clock.after(RELOAD_DELAY_MS, () => void this.load().catch(() => {})));
    this.native.on('focus', () => this.describeItself()).on('blur', () => this.describeItself());
    const refit = (): void => this.#moveTo(screen.getDisplayMatching(this.native.getBounds()));
    screen.on('display-removed', refit).on('display-metrics-changed', refit);
  }

  get display(): Display {
    return this.#display;
  }

  async load(): Promise<void> {
    if (!this.native.isDestroyed()) await this.native.loadURL(`${ORIGIN}/index.html`);
  }

  push(push: Push): void {
    if (!this.native.isDestroyed() && !this.native.webContents.isCrashed()) {
      this.native.webContents.send(PUSH_CHANNEL, push);
    }
  }

  /** Gives whether that makes it dark. */
  wear(theme: Settings['theme']): boolean {
    if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme;
    const dark = nativeTheme.shouldUseDarkColors;
    this.native.setBackgroundColor(dark ? BACKGROUNDS.dark : BACKGROUNDS.light);
    return dark;
  }

  describeItself(): void {
    const room = roomAt(this.#anchor(), this.#display.workArea);
    this.push({ type: 'window', room, hasKeyboard: this.native.isFocused() });
  }

  /** Shows it without taking the keyboard: at its place on the display in use, unless it is showing already. */
  reveal(): void {
    if (this.native.isVisible()) return;
    this.goHome();
    this.native.showInactive();
    // A window manager forgets both when a window is hidden.
    this.native.setAlwaysOnTop(true);
    showOnAllWorkspaces(this.native);
  }

  goHome(): void {
    this.#away = this.#target = undefined;
    this.#moveTo(screen.getDisplayNearestPoint(screen.getCursorScreenPoint()));
  }

  focus(): void {
    this.reveal();
    this.native.focus();
    this.onFocusWanted();
  }

  /**
   * A panel of macOS has the keyboard while the application in front stays active, so activating that one takes nothing
   * from it. Elsewhere this would hand the keyboard to whichever window the system likes.
   */
  letGoOfKeyboard(): void {
    if (process.platform !== 'darwin' || !this.native.isFocused()) return;
    this.native.blur();
    // That has also put it behind the other floating windows.
    this.native.showInactive();
  }

  resize(shape: CallInput<'resize'>): void {
    if (this.#shape.showsRun && !shape.showsRun) this.#away = this.#target = undefined;
    this.#shape = { ...shape, width: Math.ceil(shape.width), height: Math.ceil(shape.height) };
    if (!this.#target || !this.keepClearOf(this.#target)) this.#apply();
  }

  moveBy({ x, y }: Point): void {
    this.#target = undefined;
    const from = this.#away ?? anchorOf(this.#bounds());
    this.#away = { x: from.x + x, y: from.y + y };
    this.#moveTo(screen.getDisplayNearestPoint({ x: Math.round(this.#away.x), y: Math.round(this.#away.y) }));
  }

  /** Makes where it stands its place. */
  settle(): Place {
    const { x, y } = anchorOf(this.#bounds());
    const work = this.#display.workArea;
    this.place = { x: (x - work.x) / work.width, y: (y - work.y) / work.height };
    this.#away = undefined;
    return this.place;
  }

  /** True when it was in the way. */
  keepClearOf(target: Rectangle): boolean {
    this.#target = target;
    const anchor = anchorClearOf(target, this.#bounds(), this.#display.workArea);
    if (!anchor) return false;
    this.#away = anchor;
    this.#apply();
    return true;
  }

  #moveTo(display: Display): void {
    this.#display = display;
    this.#apply();
  }

  #anchor(): Point {
    const work = this.#display.workArea;
    return this.#away ?? { x: work.x + this.place.x * work.width, y: work.y + this.place.y * work.height };
  }

  #bounds(): Rectangle {
    return boundsAt(this.#anchor(), this.#shape, this.#display.workArea);
  }

  #apply(): void {
    const bounds = this.#bounds();
    this.native.setBounds(bounds);
    if (process.platform === 'linux') this.native.setShape(roundedShape(bounds, this.#shape.radius));
    this.describeItself();
  }
}
