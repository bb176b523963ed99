import { lookup } from 'node:dns/promises';
import { readFile } from 'node:fs/promises';
import type { NetConnectOpts } from 'node:net';
import { hostname } from 'node:os';
import type { Display } from '../freedesktop/session';

export interface DisplayAddress {
  /** Where the server may be listening, likeliest first. */
  sockets: NetConnectOpts[];
  screen: number;
  cookie: { name: string; data: string };
}

const FAMILY = { internet: 0, local: 0x100, any: 0xffff };
const COOKIE = 'MIT-MAGIC-COOKIE-1';

/** How to reach the display. The x11 package would take the cookie from this process's own variables. */
export async function locateDisplay({ name, authority }: Display): Promise<DisplayAddress> {
  const [, host, number, screen] = /^(.*):(\d+)(?:\.(\d+))?$/.exec(name) ?? [];
  if (number === undefined) throw new Error('it is not a display name such as ":0"');
  const file = `/tmp/.X11-unix/X${number}`;
  const isLocal = !host || host === 'unix';
  return {
    sockets: isLocal ? [{ path: file }, { path: `\0${file}` }] : [{ host, port: 6000 + Number(number), noDelay: true }],
    screen: Number(screen ?? 0),
    cookie: await cookieFor(authority, isLocal || ['localhost', '127.0.0.1'].includes(host) ? undefined : host, number),
  };
}

async function cookieFor(
  file: string | undefined,
  remote: string | undefined,
  display: string,
): Promise<DisplayAddress['cookie']> {
  const entries = file ? await readFile(file).then(parseAuthority, () => []) : [];
  const usable = entries.filter((entry) => entry.name === COOKIE && [display, ''].includes(entry.display));
  const host = remote ? (await lookup(remote, 4)).address : hostname();
  const best =
    usable.find((entry) => entry.family === FAMILY.any || hostOf(entry) === host) ??
    // This machine may have been renamed since its cookie was written.
    usable.find((entry) => !remote && entry.family === FAMILY.local);
  return { name: best?.name ?? '', data: best?.data ?? '' };
}

type Entry = { family: number } & Record<'host' | 'display' | 'name' | 'data', string>;

function hostOf({ family, host }: Entry): string {
  return family === FAMILY.internet ? Buffer.from(host, 'latin1').join('.') : host;
}

function parseAuthority(bytes: Buffer): Entry[] {
  let offset = 0;
  const number = (): number => ((offset += 2) <= bytes.length ? bytes.readUInt16BE(offset - 2) : 0);
  const text = (): string => {
    const length = number();
    return bytes.toString('latin1', offset, (offset += length));
  };
  const entries: Entry[] = [];
  while (offset < bytes.length) {
    entries.push({ family: number(), host: text(), display: text(), name: text(), data: text() });
  }
  return entries;
}
