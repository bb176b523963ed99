import { rm } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { makeFolder, replaceFile } from '../../base/disk';
import { parseJson, strictJson } from '../../base/versioned-file';
import { readIfThere } from '../freedesktop/files';

const VERSION = 1;
/** The portal refuses a request whose token is not a UUID. */
const fileSchema = z.object({ version: z.literal(VERSION), restoreToken: z.guid() });

const fileIn = (home: string): string => path.join(home, 'wayland.json');

/** The portal's token for the consent that the person gave last time. Without a usable one they are asked again. */
export async function readToken(home: string): Promise<string | undefined> {
  return fileSchema.safeParse(parseJson(await readIfThere(fileIn(home)))).data?.restoreToken;
}

/** A token works once, so each session replaces it. Failing to keep it costs only another question. */
export async function keepToken(home: string, restoreToken: string | undefined): Promise<void> {
  if (!restoreToken) return rm(fileIn(home), { force: true }).catch(() => {});
  await makeFolder(home)
    .then(() => replaceFile(fileIn(home), strictJson.write({ version: VERSION, restoreToken })))
    .catch(() => {});
}
