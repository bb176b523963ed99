import type { Message } from 'dbus-native';
import { clock } from '../../../base/clock';
import { type Quirks, quirksBy } from '../../quirks/linux';
import { Accessible } from './accessible';
import { BusConnection } from '../../freedesktop/bus-connection';
import type { Budget, Peer } from './peer';
import { method, property, ROOT } from './protocol';

/** `gtk3` stands for everything else that speaks through ATK. */
export type Toolkit = 'gtk3' | 'gtk4' | 'qt' | 'chromium' | 'firefox' | 'libreoffice';

/** Objects that went unused for this many reads are dropped from memory. */
const KEPT_READS = 50;
const NEWCOMERS = 6;
const DIRECT_MS = 250;
/** Even a toolkit that announces its changes may miss one, so nothing is believed for longer than this. */
const BELIEVED_MS = 3000;

/** One program with an accessible tree, and what is remembered of its objects. */
export class Application {
  toolkit: Toolkit = 'gtk3';
  quirks: Partial<Quirks> = quirksBy('toolkit', this.toolkit);
  isOnWayland = false;
  /** The paths of the last objects to show or to take the keyboard, newest first. */
  newcomers: string[] = [];
  private reads = 0;
  private forgottenAt = 0;
  private introduced = false;
  private readonly objects = new Map<string, Accessible>();

  constructor(
    readonly peer: Peer,
    readonly pid: number | undefined,
    private readonly subscribe: (budget: Budget) => Promise<unknown>,
  ) {}

  get isBrowser(): boolean {
    return this.toolkit === 'chromium' || this.toolkit === 'firefox';
  }

  /** LibreOffice's dialogs are made of GTK 3 widgets. */
  get usesGtk3(): boolean {
    return this.toolkit === 'gtk3' || this.toolkit === 'libreoffice';
  }

  /** On Wayland GTK 3 does not know where its popups lie beside their window, so each is measured by itself. */
  get countsFromSurface(): boolean {
    return this.isOnWayland && this.usesGtk3;
  }

  object(path: string): Accessible {
    let object = this.objects.get(path);
    if (!object) this.objects.set(path, (object = new Accessible(this, path)));
    object.usedAt = this.reads;
    return object;
  }

  known(path: string): Accessible | undefined {
    return this.objects.get(path);
  }

  hear(event: Message): void {
    const { path = '', member, body = [] } = event;
    this.objects.get(path)?.hear(event);
    const appears = member === 'StateChanged' && (body[0] === 'showing' || body[0] === 'focused') && body[1] === 1;
    if (appears) this.newcomers = [path, ...this.newcomers.filter((other) => other !== path)].slice(0, NEWCOMERS);
  }

  /** Makes sure that nothing remembered is older than the application's last event, and gives its windows. */
  async catchUp(budget: Budget): Promise<Accessible[]> {
    if (!this.introduced) await this.introduce(budget);
    // Events travel over the bus, so an answer that comes the same way is behind all that were sent before it.
    await this.peer.call(budget, method(ROOT, 'Accessible', 'GetRole'), this.peer.bus);
    this.reads++;
    const forgets = this.quirks.hidesChanges || clock.now() - this.forgottenAt > BELIEVED_MS;
    if (forgets) this.forgottenAt = clock.now();
    for (const object of this.objects.values()) {
      if (object.usedAt < this.reads - KEPT_READS) this.objects.delete(object.path);
      else if (forgets) object.forget();
    }
    const root = this.object(ROOT);
    root.forget();
    return root.children(budget);
  }

  close(): void {
    this.peer.direct?.close();
  }

  private async introduce(budget: Budget): Promise<void> {
    const ask = async (message: Message): Promise<string> => {
      const [answer] = (await this.peer.call(budget, message)) ?? [];
      return typeof answer === 'string' ? answer : '';
    };
    const [program, name, version, address] = await Promise.all([
      ask(property(ROOT, 'Accessible', 'Name')),
      ask(property(ROOT, 'Application', 'ToolkitName')),
      ask(property(ROOT, 'Application', 'Version')),
      ask(method(ROOT, 'Application', 'GetApplicationBusAddress')),
    ]);
    if (this.introduced) return;
    this.toolkit = program === 'soffice' ? 'libreoffice' : toolkitOf(name, version);
    this.quirks = quirksBy('toolkit', this.toolkit);
    await this.subscribe(budget);
    this.introduced = true;
    if (address) await this.connectDirectly(address);
  }

  private async connectDirectly(address: string): Promise<void> {
    // A sandboxed application's socket is out of reach, and the bus does as well.
    const direct = await BusConnection.open(address, DIRECT_MS).catch(() => undefined);
    if (this.peer.direct || this.peer.bus.closed) direct?.close();
    else this.peer.direct = direct;
  }
}

function toolkitOf(name: string, version: string): Toolkit {
  if (/^chrom/i.test(name)) return 'chromium';
  if (/^gecko/i.test(name)) return 'firefox';
  if (/^qt/i.test(name)) return 'qt';
  return /^gtk/i.test(name) && Number.parseInt(version) >= 4 ? 'gtk4' : 'gtk3';
}
