import path from 'node:path';
import type { Action } from '../../../src-shared/action';
import { type Failure, scriptFailure } from '../../../src-shared/failure';
import { contains, intersect, type Point, type Projection, toScreen } from '../../../src-shared/geometry';
import { formatChord, parseChord } from '../../../src-shared/keys';
import { clock } from '../../base/clock';
import { Progress } from '../../base/progress';
import { isTerminal } from '../../script/risk';
import { Activity } from '../../screen/activity';
import { fitted, MAX_ZOOM } from '../../screen/observer';
import type { AppWindow, Device, Gesture, InstalledApp } from '../../ports/device';
import type { Painter } from '../../ports/pictures';
import type { Move } from './tools';

const WINDOW_WAIT_MS = 30_000;
const HOLD_MS = 800;
/** How long to wait for a first change, how long the screen must then be quiet, and the longest wait for that. */
const PATIENCE = { action: [200, 150, 2000], picture: [400, 400, 5000] } as const;

export type Input = Exclude<Move, { action: 'wait' | 'screenshot' | 'zoom' }>;

/** The baseline's eyes and hands: pixels in, gestures out. It reads no tree. */
export class Operator {
  private readonly activity: Activity;
  private projection?: Projection;
  private actedAt = 0;

  constructor(
    private readonly device: Device,
    private readonly painter: Painter,
    private readonly signal: AbortSignal,
  ) {
    this.activity = new Activity(device);
  }

  async screenshot(): Promise<Projection & { jpeg: Uint8Array }> {
    await this.settle('picture');
    const capture = await this.device.screen.capture();
    this.projection = { screen: capture.rect, image: fitted(capture.rect) };
    const { plain } = await this.painter.paint({ capture, image: this.projection.image, masks: [] });
    return { ...this.projection, jpeg: plain };
  }

  async zoom([x0 = 0, y0 = 0, x1 = 0, y1 = 0]: readonly number[]): Promise<Uint8Array> {
    const { projection } = this;
    if (!projection) throw this.offScreen('That region');
    const [from, to] = [toScreen(projection, { x: x0, y: y0 }), toScreen(projection, { x: x1, y: y1 })];
    const region = intersect({ ...from, width: to.x - from.x, height: to.y - from.y }, projection.screen);
    if (!region) throw this.offScreen('That region');
    await this.settle('picture');
    const capture = await this.device.screen.capture(region);
    return (await this.painter.paint({ capture, image: fitted(region, MAX_ZOOM), masks: [] })).plain;
  }

  /** What the input is, for the record, and the way to send it. Throws, having sent nothing, when it makes no sense. */
  prepare(input: Input): { action: Action; send: () => Promise<void> } {
    const { apps, platform } = this.device;
    const sending = (action: Action, ...gestures: Gesture[]): ReturnType<Operator['prepare']> => ({
      action,
      send: () => this.perform(gestures),
    });
    if (input.action === 'launch')
      return { action: { verb: 'launch', text: input.app }, send: async () => this.launch(await apps.find(input.app)) };
    if (input.action === 'open') {
      const text = /^[a-z][\w+.-]+:/i.test(input.target)
        ? input.target
        : path.resolve(platform.home, input.target.replace(/^~(?=$|\/)/, '.'));
      return { action: { verb: 'open', text }, send: async () => this.launch(await apps.handlerOf(text), text) };
    }
    if (input.action === 'type')
      return { action: { verb: 'type', text: input.text }, send: () => this.type(input.text) };
    if (input.action === 'key') {
      const button = platform.buttons?.find((name) => name === input.key.toLowerCase());
      const chord = button ? { modifiers: [], key: button } : parseChord(input.key);
      const presses = Array.from({ length: input.repeat ?? 1 }, (): Gesture => ({ kind: 'press', chord }));
      return sending({ verb: 'press', text: formatChord(chord) }, ...presses);
    }
    const point = this.pointAt(input.x, input.y);
    switch (input.action) {
      case 'click': {
        const { button = 'left', count = 1, holding = [] } = input;
        const text = button === 'left' ? [undefined, 'double', 'triple'][count - 1] : button;
        return sending({ verb: 'click', point, text }, { kind: 'click', point, button, count, holding });
      }
      case 'hover':
        return sending({ verb: 'hover', point }, { kind: 'move', point });
      case 'long_press':
        return sending({ verb: 'longPress', point }, { kind: 'hold', point, ms: HOLD_MS });
      case 'drag': {
        const to = this.pointAt(input.to_x, input.to_y);
        return sending({ verb: 'drag', point, to }, { kind: 'drag', from: point, to, holding: input.holding ?? [] });
      }
      case 'swipe': {
        const to = this.pointAt(input.to_x, input.to_y);
        return sending({ verb: 'swipe', point, to }, { kind: 'drag', from: point, to, holding: [], isSwipe: true });
      }
      case 'scroll': {
        const { direction, amount } = input;
        return sending({ verb: 'scroll', point, text: direction }, { kind: 'scroll', point, direction, amount });
      }
    }
  }

  async close(): Promise<void> {
    this.activity.close();
    await this.device.input.release();
  }

  private async perform(gestures: readonly Gesture[]): Promise<void> {
    for (const gesture of gestures) {
      this.actedAt = clock.now();
      await this.device.input.perform(gesture, this.signal);
      await this.settle('action');
    }
  }

  private async type(text: string): Promise<void> {
    const focused = (await this.device.screen.windows()).find(({ state }) => state === 'focused');
    await this.perform(text.split(/(\r?\n|\t)/).flatMap((part) => keystrokes(part, focused)));
  }

  private async launch(app: InstalledApp, target?: string): Promise<void> {
    const titles = async (): Promise<string[]> =>
      (await this.device.screen.windows()).flatMap(({ kind, id, title }) => (kind === 'popup' ? [] : id + title));
    const before = await titles();
    await this.device.apps.launch(app, target);
    const hasOpened = async (): Promise<boolean> => (await titles()).some((title) => !before.includes(title));
    await Progress.within(WINDOW_WAIT_MS, this.signal).until(hasOpened, 100);
    this.actedAt = clock.now();
    await this.settle('picture');
  }

  private async settle(before: keyof typeof PATIENCE): Promise<void> {
    const [changeMs, quietMs, limitMs] = PATIENCE[before];
    await this.activity.changeSince(this.actedAt, changeMs, this.signal);
    await this.activity.settle(quietMs, limitMs, this.signal);
  }

  private pointAt(x: number, y: number): Point {
    const { projection } = this;
    if (!projection || !contains({ x: 0, y: 0, ...projection.image }, { x, y })) throw this.offScreen(`${x},${y}`);
    return toScreen(projection, { x, y });
  }

  private offScreen(what: string): Failure {
    const size = this.projection?.image;
    return scriptFailure('off-screen', `${what} is not in the screenshot.`, `It is ${size?.width}x${size?.height}.`);
  }
}

/** The device may paste a text, and this makes that act as a keyboard would. */
function keystrokes(text: string, focused: AppWindow | undefined): Gesture[] {
  const press = (key: string): Gesture => ({ kind: 'press', chord: parseChord(key) });
  if (/^(\r?\n|\t)$/.test(text)) return [press(text === '\t' ? 'tab' : 'enter')];
  // A key starts editing a spreadsheet's cell, whereas pasting over one raises a question.
  const first = /libreoffice|soffice/i.test(focused?.app ?? '') ? (/^[ -~]/.exec(text)?.[0] ?? '') : '';
  const rest = text.slice(first.length);
  const typing: Gesture = { kind: 'type', text: rest, into: focused && isTerminal(focused) ? 'terminal' : 'unknown' };
  return [...(first ? [press(first)] : []), ...(rest ? [typing] : [])];
}
