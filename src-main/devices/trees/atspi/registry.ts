import type { Message } from 'dbus-native';
import { deviceFailure } from '../../../../src-shared/failure';
import { readIfThere } from '../../freedesktop/files';
import type { Session } from '../../freedesktop/session';
import { Listeners } from '../../listeners';
import { Application } from './application';
import { INSTALL_REMEDY, noBus, openAccessibilityBus } from './bus';
import { type Bus, DAEMON, START_MS, toDaemon } from '../../freedesktop/bus-connection';
import { type Budget, Peer } from './peer';
import { method, type Reference, ROOT } from './protocol';

export const REGISTRY = 'org.a11y.atspi.Registry';

/** Applications send only the events that somebody has asked for. */
const EVENTS = [
  'object:state-changed',
  'object:children-changed',
  'object:property-change',
  'object:text-changed',
  'object:selection-changed',
  'object:active-descendant-changed',
  'object:visible-data-changed',
  'object:attributes-changed',
  'object:model-changed',
  'object:row-inserted',
  'object:row-deleted',
  'object:row-reordered',
  'window:',
  'document:',
];

/** The applications on the accessibility bus. None is spoken to before one of its windows is read. */
export class Registry {
  readonly listeners = new Listeners();
  private readonly applications = new Map<string, Application>();
  private readonly daemon: Peer;
  private readonly desktop: Peer;
  private telling = false;

  constructor(private readonly bus: Bus) {
    this.daemon = new Peer(bus, DAEMON);
    this.desktop = new Peer(bus, REGISTRY);
    bus.listen((signal) => this.hear(signal));
  }

  static async open(session: Session): Promise<Registry> {
    const bus = await openAccessibilityBus(session);
    const register = { destination: REGISTRY, path: '/org/a11y/atspi/registry', interface: REGISTRY };
    const requests = [
      ...EVENTS.map((event) => ({ ...register, member: 'RegisterEvent', signature: 's', body: [event] })),
      toDaemon('AddMatch', `type='signal',sender='${REGISTRY}',member='ChildrenChanged'`),
    ];
    try {
      await Promise.all(requests.map((message) => bus.request(message, START_MS)));
    } catch (error) {
      bus.close();
      throw noBus('The accessibility bus has no registry of applications', error, INSTALL_REMEDY);
    }
    return new Registry(bus);
  }

  application(name: string): Application | undefined {
    this.assertOpen();
    return this.applications.get(name);
  }

  async list(budget: Budget): Promise<Application[]> {
    const reply = await this.desktop.call(budget, method(ROOT, 'Accessible', 'GetChildren'));
    this.assertOpen();
    const names = ((reply?.[0] ?? []) as Reference[]).map(([name]) => name);
    for (const [name, app] of this.applications) {
      if (names.includes(name)) continue;
      app.close();
      this.applications.delete(name);
      this.bus.send(toDaemon('RemoveMatch', eventsOf(name)), () => {});
    }
    return Promise.all(names.map(async (name) => this.applications.get(name) ?? this.add(budget, name)));
  }

  /** The applications that may own a window of this process. `sure` is false when the process id did not settle it. */
  async ownersOf(budget: Budget, pid: number | undefined): Promise<{ apps: Application[]; sure: boolean }> {
    const all = await this.list(budget);
    if (pid === undefined) return { apps: all, sure: false };
    const same = all.filter((app) => app.pid === pid);
    if (same.length > 0) return { apps: same, sure: true };
    const sandboxed = await Promise.all(all.map((app) => mayStandFor(app.pid, pid)));
    return { apps: all.filter((_, index) => sandboxed[index]), sure: false };
  }

  close(): void {
    this.bus.close();
    for (const app of this.applications.values()) app.close();
    this.listeners.clear();
  }

  assertOpen(): void {
    if (!this.bus.closed) return;
    throw deviceFailure(
      'accessibility-bus-lost',
      'The connection to the accessibility bus is closed.',
      'Start OSCAR again. If that does not help, log out and in again.',
    );
  }

  private async add(budget: Budget, name: string): Promise<Application> {
    const reply = await this.daemon.call(budget, toDaemon('GetConnectionUnixProcessID', name));
    const subscribe = (within: Budget): Promise<unknown> =>
      this.daemon.call(within, toDaemon('AddMatch', eventsOf(name)));
    const app =
      this.applications.get(name) ?? new Application(new Peer(this.bus, name), reply?.[0] as number, subscribe);
    this.applications.set(name, app);
    return app;
  }

  private hear(event: Message): void {
    const { sender = '', interface: kind = '' } = event;
    if (!kind.startsWith('org.a11y.atspi.Event.')) return;
    this.applications.get(sender)?.hear(event);
    if (this.telling) return;
    this.telling = true;
    setImmediate(() => {
      this.telling = false;
      this.listeners.tell();
    });
  }
}

function eventsOf(name: string): string {
  return `type='signal',sender='${name}'`;
}

/** Flatpak reaches the bus through a proxy, and a window may carry the id that its process has inside a sandbox. */
async function mayStandFor(busPid: number | undefined, windowPid: number): Promise<boolean> {
  const status = await readIfThere(`/proc/${busPid}/status`);
  const ids = /^NSpid:(.*)$/m.exec(status)?.[1]?.trim().split(/\s+/) ?? [];
  return /^Name:\s+xdg-dbus-proxy$/m.test(status) || ids.includes(String(windowPid));
}
