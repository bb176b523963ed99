import { promisify } from 'node:util';
import { area, type Rect } from '../../../src-shared/geometry';
import { createQueue, OWNER_ONLY } from '../../base/disk';
import { readIfThere } from '../freedesktop/files';
import type { Connection } from './connection';

export const Z_PIXMAP = 2;
export const ALL_PLANES = 0xffffffff;
export const TRUE_COLOUR_DEPTHS = [24, 32];

const IPC_PRIVATE = 0;
const IPC_RMID = 0;

interface Segment {
  /** The server's name for it. */
  id: number;
  size: number;
  copyTo(target: Uint8Array): Promise<unknown>;
  free(): void;
}

/** Takes pixels through memory shared with the server (MIT-SHM), which is several times as fast as its socket. */
export class SharedMemory {
  #segment: Segment | 'unavailable' | undefined;
  readonly #inTurn = createQueue();

  constructor(private readonly x: Connection) {
    x.lost.addEventListener('abort', () => void this.#inTurn(async () => this.#drop()), { once: true });
  }

  /** Fills `pixels` with this part of the screen. False where no memory can be shared, as with a remote server. */
  read(rect: Rect, screen: Rect, pixels: Uint8Array): Promise<boolean> {
    return this.#inTurn(() => this.#read(rect, area(screen) * 4, pixels));
  }

  async #read({ x, y, width, height }: Rect, size: number, pixels: Uint8Array): Promise<boolean> {
    const { root, lost } = this.x;
    lost.throwIfAborted();
    if (typeof this.#segment === 'object' && this.#segment.size < size) this.#drop();
    const segment = (this.#segment ??= (await attach(this.x, size).catch(() => undefined)) ?? 'unavailable');
    if (segment === 'unavailable') return false;
    const image = await this.x.ask('shm.GetImage', root, x, y, width, height, ALL_PLANES, Z_PIXMAP, segment.id, 0);
    if (!image || !TRUE_COLOUR_DEPTHS.includes(image.depth)) return false;
    await segment.copyTo(pixels);
    return true;
  }

  #drop(): void {
    if (typeof this.#segment === 'object') this.#segment.free();
    this.#segment = undefined;
  }
}

async function attach(x: Connection, size: number): Promise<Segment | undefined> {
  const { shm } = x.extensions;
  if (!shm) return undefined;
  const libc = (await import('koffi')).default.load('libc.so.6');
  const key = libc.func('int shmget(int, size_t, int)')(IPC_PRIVATE, size, OWNER_ONLY) as number;
  if (key < 0) return undefined;
  const address: unknown = libc.func('intptr_t shmat(int, void *, int)')(key, null, 0);
  // Linux keeps it until the last process lets go, so not even a crash leaves it behind.
  libc.func('int shmctl(int, int, void *)')(key, IPC_RMID, null);
  if (Number(address) === -1) return undefined;
  const copy = promisify(libc.func('void memcpy(void *, intptr_t, size_t)').async);
  const id = x.client.AllocID();
  const segment: Segment = {
    id,
    size,
    copyTo: (target) => copy(target, address, target.length),
    free() {
      if (!x.lost.aborted) shm.Detach(id);
      libc.func('int shmdt(intptr_t)')(address);
    },
  };
  shm.Attach(id, key, false);
  // On another machine, or in another container, the same number may name somebody else's memory.
  const users = await x.sync().then(
    () => usersOf(key),
    () => 0,
  );
  if (users === 2) return segment;
  segment.free();
  return undefined;
}

async function usersOf(key: number): Promise<number> {
  const table = await readIfThere('/proc/sysvipc/shm');
  const [head = [], ...rows] = table.split('\n').map((line) => line.trim().split(/\s+/));
  return Number(rows.find((row) => Number(row[head.indexOf('shmid')]) === key)?.[head.indexOf('nattch')]);
}
