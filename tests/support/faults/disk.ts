import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';

const BYTES = 4 * 2 ** 20;
const UNSHARE = ['--mount', ...(process.getuid?.() === 0 ? [] : ['--map-root-user']), 'sh', '-c'];
const MOUNT = `mount -t tmpfs -o size=${BYTES} tmpfs "$0" && cd "$0"`;

/** Why this machine cannot make a small disk, if it cannot. */
export function whyNoDisk() {
  const { status, stderr, error } = spawnSync('unshare', [...UNSHARE, MOUNT, tmpdir()], { encoding: 'utf8' });
  if (status === 0) return undefined;
  return `A full disk needs a private mount namespace, which this machine refuses (${error?.message ?? stderr.trim()}).`;
}

export type Disk = Awaited<ReturnType<typeof mountDisk>>;

/** A small tmpfs in a mount namespace of its own. It is reached through the process that holds it, and goes with it. */
export async function mountDisk() {
  const holder = spawn('unshare', [...UNSHARE, `${MOUNT} && echo && exec cat`, tmpdir()]);
  const exited = once(holder, 'exit');
  await Promise.race([once(holder.stdout, 'data'), exited.then(() => Promise.reject(new Error(whyNoDisk())))]);
  const folder = `/proc/${holder.pid}/cwd`;
  return {
    folder,
    /** Gives whether the system said that there is no room left. */
    fill() {
      try {
        writeFileSync(`${folder}/filler`, Buffer.alloc(BYTES + 1));
        return false;
      } catch (error) {
        return (error as NodeJS.ErrnoException).code === 'ENOSPC';
      }
    },
    free: () => rmSync(`${folder}/filler`, { force: true }),
    async unmount() {
      holder.stdin.end();
      await exited;
    },
  };
}
