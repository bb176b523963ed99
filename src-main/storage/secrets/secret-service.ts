import dbus, { type Message, type MessageBus } from 'dbus-native';
import { type Failure, setupFailure } from '../../../src-shared/failure';
import { Progress } from '../../base/progress';
import { ANSWER_LIMIT_MS, type Keyring, keyringFailure, PROMPT_LIMIT_MS } from './keyring';

const SERVICE = 'org.freedesktop.secrets';
const ROOT = '/org/freedesktop/secrets';
const API = 'org.freedesktop.Secret';
/** The path that stands for "no object". */
const NONE = '/';

/** Session, parameters, value and content type. */
type Secret = [string, Buffer, Buffer, string];
type Attributes = Record<string, string>;

/** The freedesktop.org Secret Service, which GNOME Keyring, KWallet and KeePassXC provide. */
export function openSecretService(busAddress: string, home: string): Keyring {
  const attributesOf = (name: string): Attributes => ({ application: 'oscar', home, name });

  /** A connection for each use: an idle one would keep the command line from ending. */
  async function connected<T>(use: (client: Client) => Promise<T>): Promise<T> {
    let bus: MessageBus | undefined;
    try {
      if (!busAddress) throw new Error('there is no session bus');
      bus = dbus.sessionBus({ busAddress, timeout: ANSWER_LIMIT_MS });
      const { connection } = bus;
      const lost = new Promise<never>((_, reject) => {
        connection.on('error', reject).on('close', () => reject(new Error('the session bus went away')));
      });
      return await Promise.race([use(new Client(bus)), lost]);
    } catch (error) {
      throw keyringFailure(error);
    } finally {
      bus?.connection.stream.destroy();
    }
  }

  return {
    probe: () => connected((client) => client.openSession()),

    get: (name) =>
      connected(async (client) => {
        const [item] = await client.findUnlocked(attributesOf(name));
        if (!item) return undefined;
        const secret = await client.call<Secret>(item, 'Item.GetSecret', 'o', await client.openSession());
        return secret[2].toString('utf8');
      }),

    set: (name, value) =>
      connected(async (client) => {
        const secret: Secret = [await client.openSession(), Buffer.alloc(0), Buffer.from(value), 'text/plain'];
        const properties = {
          [`${API}.Item.Label`]: new dbus.Variant('s', `OSCAR: ${name}`),
          [`${API}.Item.Attributes`]: new dbus.Variant('a{ss}', attributesOf(name)),
        };
        // The default keyring may have changed since the secret was first stored.
        const [item] = await client.findUnlocked(attributesOf(name));
        if (item) return client.call<void>(item, 'Item.SetSecret', '(oayays)', secret);
        const collection = await client.defaultCollection();
        const [, prompt] = await client.call<[string, string]>(
          collection,
          'Collection.CreateItem',
          'a{sv}(oayays)b',
          properties,
          secret,
          true,
        );
        await client.prompt(prompt);
      }),

    delete: (name) =>
      connected(async (client) => {
        for (const item of await client.findUnlocked(attributesOf(name))) {
          await client.prompt(await client.call<string>(item, 'Item.Delete', ''));
        }
      }),
  };
}

function stillLocked(why: string): Failure {
  return setupFailure(
    'keyring-locked',
    `The keyring is locked, and its password prompt ${why}.`,
    'Try again and enter the password, or keep the secret in a file or in memory.',
  );
}

class Client {
  constructor(private readonly bus: MessageBus) {}

  async call<T>(path: string, method: `${string}.${string}`, signature: string, ...body: unknown[]): Promise<T> {
    const [kind, member] = method.split('.');
    const message = { destination: SERVICE, path, interface: `${API}.${kind}`, member };
    return this.bus.invoke<T>(signature ? { ...message, signature, body } : message);
  }

  /** Unencrypted, as the secret crosses only the user's own bus, where any client could ask for it anyway. */
  async openSession(): Promise<string> {
    const input = new dbus.Variant('s', '');
    return (await this.call<[unknown, string]>(ROOT, 'Service.OpenSession', 'sv', 'plain', input))[1];
  }

  async findUnlocked(attributes: Attributes): Promise<string[]> {
    const search = (): Promise<[string[], string[]]> => this.call(ROOT, 'Service.SearchItems', 'a{ss}', attributes);
    const [unlocked, locked] = await search();
    if (locked.length === 0) return unlocked;
    await this.unlock(locked);
    return (await search())[0];
  }

  /** Unlocked, and created if the user has none yet. */
  async defaultCollection(): Promise<string> {
    const existing = await this.call<string>(ROOT, 'Service.ReadAlias', 's', 'default');
    if (existing !== NONE) {
      await this.unlock([existing]);
      return existing;
    }
    const properties = { [`${API}.Collection.Label`]: new dbus.Variant('s', 'Default keyring') };
    const [created, prompt] = await this.call<[string, string]>(
      ROOT,
      'Service.CreateCollection',
      'a{sv}s',
      properties,
      'default',
    );
    return created === NONE ? String(await this.prompt(prompt)) : created;
  }

  /** Shows the service's own dialog, if it wants one, and gives its result. */
  async prompt(path: string): Promise<unknown> {
    if (path === NONE) return undefined;
    const completed = new Promise<unknown[]>((resolve) => {
      this.bus.connection.on('message', (message: Message) => {
        if (message.path === path && message.member === 'Completed') resolve(message.body ?? []);
      });
    });
    await this.bus.addMatch(`type='signal',sender='${SERVICE}',interface='${API}.Prompt'`);
    await this.call(path, 'Prompt.Prompt', 's', '');
    // The service takes the dialog down when our connection closes.
    const answer = await Progress.within(PROMPT_LIMIT_MS).race(completed, () => undefined);
    if (!answer) throw stillLocked('was not answered');
    const [dismissed, result] = answer;
    if (dismissed) throw stillLocked('was dismissed or could not be shown');
    return result;
  }

  private async unlock(objects: string[]): Promise<void> {
    const [, prompt] = await this.call<[string[], string]>(ROOT, 'Service.Unlock', 'ao', objects);
    await this.prompt(prompt);
  }
}
