import { Accessible } from './accessible';
import { Connection } from './connection';
import type { Budget, Peer } from './peer';
import { method, property, ROOT } from './protocol';

/** `gtk3` stands for everything else that speaks through ATK, LibreOffice among them. */
export type Toolkit = 'gtk3' | 'gtk4' | 'qt' | 'chromium' | 'firefox';

/** Objects that went unused for this many reads are dropped from memory. */
const KEPT_READS = 50;

/** One program with an accessible tree, and what is remembered of its objects. */
export class Application {
  toolkit: Toolkit = 'gtk3';
  /** Counts the events that it has sent. */
  events = 0;
  private reads = 0;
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

  object(path: string): Accessible {
    let object = this.objects.get(path);
    if (!object) this.objects.set(path, (object = new Accessible(this, path)));
    object.usedAt = this.reads;
    return object;
  }

  known(path: string): Accessible | undefined {
    return this.objects.get(path);
  }

  noteEvent(path: string): void {
    this.events++;
    this.objects.get(path)?.changed();
  }

  /** Makes sure that nothing remembered is older than the application's last event, and gives its windows. */
  async catchUp(budget: Budget): Promise<Accessible[]> {
    if (!this.introduced) await this.introduce(budget);
    // Events travel over the bus, so an answer that comes the same way is behind all that were sent before it.
    await this.peer.call(budget, method(ROOT, 'Accessible', 'GetRole'), this.peer.bus);
    this.reads++;
    const announcesChanges = this.toolkit !== 'gtk4' && this.toolkit !== 'qt';
    for (const object of this.objects.values()) {
      if (object.usedAt < this.reads - KEPT_READS) this.objects.delete(object.path);
      else if (!announcesChanges) object.forget();
    }
    const root = this.object(ROOT);
    root.forget();
    return root.children(budget);
  }

  close(): void {
    this.peer.direct?.close();
  }

  private async introduce(budget: Budget): Promise<void> {
    const ask = async (message: Parameters<Peer['call']>[1]): Promise<string> => {
      const [answer] = (await this.peer.call(budget, message)) ?? [];
      return typeof answer === 'string' ? answer : '';
    };
    const [name, version, address] = await Promise.all([
      ask(property(ROOT, 'Application', 'ToolkitName')),
      ask(property(ROOT, 'Application', 'Version')),
      ask(method(ROOT, 'Application', 'GetApplicationBusAddress')),
    ]);
    if (this.introduced) return;
    this.toolkit = toolkitOf(name, version);
    await this.subscribe(budget);
    this.introduced = true;
    if (address) await this.connectDirectly(address);
  }

  private async connectDirectly(address: string): Promise<void> {
    // A sandboxed application's socket is out of reach, and the bus does as well.
    const direct = await Connection.open(address, 250).catch(() => undefined);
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
