import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';

const VERSION = 1;
/** The portal refuses a request whose token is not a UUID. */
const fileSchema = z.object({ version: z.literal(VERSION), restoreToken: z.guid() });

const fileIn = (home: string): string => path.join(home, 'wayland.json');

/** The portal's token for the consent that the person gave last time. Without a usable one they are asked again. */
export async function readToken(home: string): Promise<string | undefined> {
  try {
    return fileSchema.parse(JSON.parse(await readFile(fileIn(home), 'utf8'))).restoreToken;
  } catch {
    return undefined;
  }
}

/** A token works once, so each session replaces it. Failing to keep it costs only another question. */
export async function keepToken(home: string, restoreToken: string | undefined): Promise<void> {
  const file = fileIn(home);
  const draft = `${file}.${process.pid}.tmp`;
  try {
    if (!restoreToken) return await rm(file, { force: true });
    await mkdir(home, { recursive: true, mode: 0o700 });
    await writeFile(draft, `${JSON.stringify({ version: VERSION, restoreToken }, null, 2)}\n`, { mode: 0o600 });
    await rename(draft, file);
  } catch {
    await rm(draft, { force: true }).catch(() => {});
  }
}
