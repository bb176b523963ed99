import { randomUUID } from 'node:crypto';
import dbus, { type Message } from 'dbus-native';
import { deviceFailure, Failure, messageOf, setupFailure } from '../../../src-shared/failure';
import type { Rect } from '../../../src-shared/geometry';
import { clock } from '../../base/clock';
import { abortable, withAny } from '../../base/signals';
import { type BusConnection, BusError, DAEMON, type Target } from '../freedesktop/bus-connection';
import { keepToken, readToken } from './restore-token';

const PORTAL = 'org.freedesktop.portal.Desktop';
const ROOT = '/org/freedesktop/portal/desktop';
/** GNOME's half of the portal, which shows the dialogs and passes input on to the shell. */
const BACKEND = 'org.freedesktop.impl.portal.desktop.gnome';
const KEYBOARD_AND_POINTER = 3;
const MONITORS = 1;
const UNTIL_REVOKED = 2;
const CONSENT_MS = 120_000;

export const PORTAL_REMEDY = 'Install xdg-desktop-portal-gnome and pipewire, then log out and in again.';

const portal = (name: string, path = ROOT): Target => ({
  destination: PORTAL,
  path,
  interface: `org.freedesktop.portal.${name}`,
});
const token = (): dbus.Variant => new dbus.Variant('s', `oscar_${randomUUID().replaceAll('-', '')}`);

export interface Stream {
  /** PipeWire's number for it. */
  node: number;
  rect: Rect;
}

interface Granted {
  devices?: number;
  streams?: [number, { position?: [number, number]; size?: [number, number] }][];
  restore_token?: string;
}

/** By its name: later versions of the shell do not know the process of such a window. */
export function isPortalWindow({ wmClass }: { wmClass: string }): boolean {
  return /portal.*gnome/i.test(wmClass);
}

export function portalVersion(bus: BusConnection, name: 'RemoteDesktop' | 'ScreenCast'): Promise<number> {
  return bus.property<number>(portal(name), 'version').catch(() => 0);
}

/** The person's leave to see the screen and to send input, for as long as they do not take it back. */
export class PortalSession {
  streams: Stream[] = [];
  /** Whether the next session can start without a question. */
  isRemembered = false;
  readonly #ended = new AbortController();
  readonly #stopListening: () => void;
  readonly #responses = new Map<string, unknown[]>();
  #onResponse = (): void => {};
  #sender = '';
  #path = '';
  #request = '';

  constructor(private readonly bus: BusConnection) {
    this.#stopListening = bus.listen((signal) => this.#hear(signal));
  }

  /** Aborts, with a `device` Failure, once the session is over. */
  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  /** Unless an earlier consent is remembered, GNOME asks the person, and no input can be sent until they agree. */
  async start(home: string): Promise<void> {
    try {
      await withAny([this.ended, clock.timeout(CONSENT_MS)], (signal) => this.#start(home, signal));
    } catch (error) {
      this.close(error instanceof Failure ? error : startFailure(error));
      throw this.ended.reason;
    }
  }

  /** One at a time: the portal answers calls on several threads, which could reorder them. */
  async notify(member: string, signature: string, ...values: unknown[]): Promise<void> {
    this.ended.throwIfAborted();
    try {
      await this.bus.call(portal('RemoteDesktop'), `Notify${member}`, `oa{sv}${signature}`, this.#path, {}, ...values);
    } catch (error) {
      if (error instanceof BusError && error.name !== 'Failed') this.close(revoked());
      this.ended.throwIfAborted();
      throw error;
    }
  }

  /** The portal answers before it has passed input on. An answer from its backend comes after. */
  async flush(): Promise<void> {
    const backend = { destination: BACKEND, path: ROOT, interface: 'org.freedesktop.impl.portal.RemoteDesktop' };
    await this.bus.property(backend, 'AvailableDeviceTypes').catch(() => {});
  }

  /** Whether a consent dialog may be showing: some other session has been asked for. */
  async mayBeAsking(): Promise<boolean> {
    const children = async (path: string): Promise<string[]> => {
      const target = { destination: BACKEND, path, interface: 'org.freedesktop.DBus.Introspectable' };
      const xml = await this.bus.call<string>(target, 'Introspect').catch(() => '');
      return Array.from(xml.matchAll(/<node name="(\w+)"/g), ([, name]) => `${path}/${name}`);
    };
    const sessions = await Promise.all((await children(`${ROOT}/session`)).map(children));
    return sessions.flat().some((path) => path !== this.#path);
  }

  close(reason: Failure): void {
    if (this.ended.aborted) return;
    this.#ended.abort(reason);
    this.#stopListening();
    // Closing the request takes its dialog off the screen.
    if (this.#request) this.bus.call(portal('Request', this.#request), 'Close').catch(() => {});
    if (this.#path) this.bus.call(portal('Session', this.#path), 'Close').catch(() => {});
  }

  async #start(home: string, signal: AbortSignal): Promise<void> {
    const version = await portalVersion(this.bus, 'RemoteDesktop');
    if (version === 0) throw new Error('there is no RemoteDesktop portal');
    this.#sender = await this.bus.askDaemon<string>('GetNameOwner', PORTAL);
    await this.bus.askDaemon('AddMatch', `type='signal',member='NameOwnerChanged',arg0='${PORTAL}'`);
    const ask = async <T>(name: string, member: string, types: string, args: unknown[], options = {}): Promise<T> => {
      const all = { ...options, handle_token: token() };
      this.#request = await this.bus.call<string>(portal(name), member, `${types}a{sv}`, ...args, all);
      while (!this.#responses.has(this.#request)) {
        await abortable(new Promise<void>((resolve) => (this.#onResponse = resolve)), signal);
      }
      const [status, results] = this.#responses.get(this.#request) as [number, T];
      this.#request = '';
      if (status === 0) return results;
      throw member === 'Start'
        ? refused('You did not let OSCAR see and use the screen.')
        : new Error(`${member} failed`);
    };

    const created = { session_handle_token: token() };
    const made = await ask<{ session_handle: string }>('RemoteDesktop', 'CreateSession', '', [], created);
    this.#path = made.session_handle;
    const earlier = version >= 2 ? await readToken(home) : undefined;
    await ask('RemoteDesktop', 'SelectDevices', 'o', [this.#path], {
      types: new dbus.Variant('u', KEYBOARD_AND_POINTER),
      ...(version >= 2 && { persist_mode: new dbus.Variant('u', UNTIL_REVOKED) }),
      ...(earlier && { restore_token: new dbus.Variant('s', earlier) }),
    });
    const sources = { types: new dbus.Variant('u', MONITORS), multiple: new dbus.Variant('b', true) };
    await ask('ScreenCast', 'SelectSources', 'o', [this.#path], sources);
    const granted = await ask<Granted>('RemoteDesktop', 'Start', 'os', [this.#path, '']);

    this.streams = (granted.streams ?? []).map(
      ([node, { position: [x, y] = [0, 0], size: [width, height] = [0, 0] }]) => ({
        node,
        rect: { x, y, width, height },
      }),
    );
    const mayUse = ((granted.devices ?? 0) & KEYBOARD_AND_POINTER) === KEYBOARD_AND_POINTER;
    // Half a consent must not be restored next time, or the person would never be asked for the rest.
    this.isRemembered = mayUse && this.streams.length > 0 && granted.restore_token !== undefined;
    await keepToken(home, this.isRemembered ? granted.restore_token : undefined);
    if (!mayUse) throw refused('You let OSCAR see the screen, but not use it.');
    if (this.streams.length === 0) throw refused('You shared no monitor with OSCAR.');
  }

  #hear({ sender, path = '', member, body = [] }: Message): void {
    if (sender === DAEMON && body[0] === PORTAL && body[1] === this.#sender) {
      this.close(deviceFailure('portal-lost', 'The desktop portal has ended.', 'Try again.'));
    }
    if (sender !== this.#sender) return;
    if (member === 'Closed' && path === this.#path && this.streams.length > 0) this.close(revoked());
    if (member !== 'Response') return;
    this.#responses.set(path, body);
    this.#onResponse();
  }
}

const HOW_TO_AGREE = 'Try again. In GNOME\'s dialog, switch on "Allow Remote Interaction" and press Share.';

function refused(message: string): Failure {
  return setupFailure('no-consent', message, HOW_TO_AGREE);
}

function revoked(): Failure {
  const message = 'Screen sharing was stopped, so OSCAR can no longer see or use the screen.';
  return deviceFailure('consent-revoked', message, 'Start the task again to share it anew.');
}

function startFailure(error: unknown): Failure {
  if (error instanceof Error && error.name === 'TimeoutError') {
    return refused(`Nobody answered GNOME's question about sharing the screen within ${CONSENT_MS / 60_000} minutes.`);
  }
  return setupFailure('no-portal', `The screen cannot be shared (${messageOf(error)}).`, PORTAL_REMEDY);
}
