import { createRequire } from 'node:module';
import { shellWord } from '../../../src-shared/escaping';
import { Failure, messageOf, scriptFailure, setupFailure } from '../../../src-shared/failure';
import type { Point, Rect } from '../../../src-shared/geometry';
import type { AppWindow } from '../../ports/device';
import { BusConnection, BusError } from '../freedesktop/bus-connection';
import type { Session } from '../freedesktop/session';

/** Of the interface in resources/gnome-extension/service.js. */
const VERSION = 2;
const SHELL = 'org.gnome.Shell';
const EXTENSION = {
  destination: SHELL,
  path: '/org/gnome/Shell/Extensions/Oscar',
  interface: 'org.gnome.Shell.Extensions.Oscar',
};
const SCREEN_LOCK = { destination: SHELL, path: '/org/gnome/ScreenSaver', interface: 'org.gnome.ScreenSaver' };
const ABSENT = /^Unknown(Method|Object|Interface)$/;

export interface Monitor {
  rect: Rect;
  /** The monitor's own pixels for each of the shell's. */
  density: number;
}

export interface ShellWindow {
  id: number;
  title: string;
  wmClass: string;
  appName: string;
  pid: number;
  kind: AppWindow['kind'];
  frame: Rect;
  surface: Rect;
  isX11: boolean;
  isShown: boolean;
  hasFocus: boolean;
  isModal: boolean;
  isOwn: boolean;
  owner?: number;
}

export interface Scene {
  version: number;
  monitors: Monitor[];
  /** Topmost first. */
  windows: ShellWindow[];
  /** Without `rect`, it covers the screen. */
  modal?: { kind: 'dialog' | 'overview' | 'menu'; rect?: Rect };
}

export interface InputState {
  point: Point;
  /** Modifiers, locks and buttons, as X11 numbers them. */
  mask: number;
  /** Such as `de+nodeadkeys`. */
  layout: string;
  hasIme: boolean;
  /** Missing while the shell still runs an earlier copy of the extension. */
  clipboardStamp?: string;
}

/** OSCAR's extension in GNOME Shell, which does what Wayland lets no application do. */
export class Shell {
  #isConnected = false;

  private constructor(
    readonly bus: BusConnection,
    /** The shell's own name on the bus, which nobody else can send from. */
    private readonly sender: string,
  ) {}

  /** Fails with a `setup` Failure that says what is missing. */
  static async connect(session: Session): Promise<Shell> {
    const bus = await BusConnection.join(session.bus).catch((error: unknown) => {
      const message = `This Wayland session's D-Bus cannot be reached (${messageOf(error)}).`;
      throw setupFailure('no-session-bus', message, 'Start OSCAR from inside your desktop session.');
    });
    try {
      const sender = await bus.askDaemon<string>('GetNameOwner', SHELL).catch(() => {
        throw notGnome(session);
      });
      const shell = new Shell(bus, sender);
      await bus.askDaemon('AddMatch', `type='signal',sender='${sender}',interface='${EXTENSION.interface}'`);
      if ((await shell.scene()).version !== VERSION) {
        const message = "OSCAR's GNOME Shell extension is from another version of OSCAR.";
        throw setupFailure('old-extension', message, howToInstall());
      }
      shell.#isConnected = true;
      return shell;
    } catch (error) {
      bus.close();
      throw error;
    }
  }

  async scene(): Promise<Scene> {
    return JSON.parse(await this.call<string>('Describe')) as Scene;
  }

  async inputState(): Promise<InputState> {
    return JSON.parse(await this.call<string>('Hands')) as InputState;
  }

  async call<T = void>(member: string, signature?: string, ...body: unknown[]): Promise<T> {
    try {
      return await this.bus.call<T>({ ...EXTENSION, destination: this.sender }, member, signature, ...body);
    } catch (error) {
      throw await this.#explain(error);
    }
  }

  on(member: 'Pressed' | 'Started', listener: (value: string) => void): void {
    this.bus.listen((signal) => {
      const isOurs = signal.sender === this.sender && signal.interface === EXTENSION.interface;
      if (isOurs && signal.member === member) listener(String(signal.body?.[0]));
    });
  }

  async #explain(error: unknown): Promise<unknown> {
    if (!(error instanceof BusError)) return error;
    const kind = this.#isConnected ? 'device' : 'setup';
    if (error.name === 'Failed') {
      const message = `GNOME Shell could not do it (${error.message.replace(/^Error: |\.$/g, '')}).`;
      return scriptFailure('shell-failed', message, 'Try again, or do it in another way.');
    }
    if (!ABSENT.test(error.name)) {
      return new Failure(
        kind,
        'shell-lost',
        `GNOME Shell is gone (${error.message}).`,
        'Log in and start OSCAR again.',
      );
    }
    // The shell switches extensions off while the screen is locked.
    if (await this.bus.call<boolean>(SCREEN_LOCK, 'GetActive').catch(() => false)) {
      return new Failure(kind, 'screen-locked', 'The screen is locked or blank.', 'Unlock it, and try again.');
    }
    const message = 'On Wayland OSCAR needs its GNOME Shell extension, which is not installed or is switched off.';
    return new Failure(kind, 'no-extension', message, howToInstall());
  }
}

function howToInstall(): string {
  const script = createRequire(import.meta.url).resolve('#resources/gnome-extension/install.sh');
  return `Run this, then log out and in again: sh ${shellWord(script)}`;
}

function notGnome({ desktops }: Session): Failure {
  const desktop = desktops.length > 0 ? ` (${desktops.join(':')})` : '';
  return setupFailure(
    'not-gnome',
    `This Wayland desktop${desktop} has no GNOME Shell, and without it OSCAR gets neither the places of windows nor a stop key.`,
    'Log in to GNOME or to an X11 session, or work on a background desktop with --device virtual.',
  );
}
