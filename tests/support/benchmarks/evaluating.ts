import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { TrialScope } from '../../../src-main/evaluation/task';
import type { Entries } from '../permits';
import { scratchFolder } from '../../unit/storage/scratch';
import { type Script, startModelServer } from '../model-server';
import { modelEnv, oscar } from '../oscar';

/** A scratch folder with these files. What is neither text nor bytes is written as JSON. */
export async function folderWith(files: Record<string, string | Buffer | object>) {
  const folder = await scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    await writeFile(path.join(folder, name), isRaw ? content : JSON.stringify(content));
  }
  return folder;
}

/** For a set-up that must get by without a desktop, unless one is given. */
export function workshopWith(parts: Partial<TrialScope> = {}): TrialScope {
  return {
    signal: new AbortController().signal,
    desktop: () => Promise.reject(new Error('A desktop was asked for.')),
    defer: () => {},
    ...parts,
  };
}

/** `oscar eval` against a scripted model, as a user with no display runs it. */
export async function evaluated(args: string[], script: Script, env: Record<string, string> = {}, permit?: Entries) {
  const [model, home] = await Promise.all([startModelServer(script, { permit }), scratchFolder()]);
  onTestFinished(() => model.close());
  const user = { PATH: process.env.PATH!, HOME: home, ...env, ...modelEnv(model) };
  const { stderr } = await oscar(user, ['eval', ...args, '--out', 'out']);
  const written = (name: string) => readFile(path.join(home, 'out', name), 'utf8');
  await expect(written('results.json'), stderr).resolves.toBeDefined();
  const { tasks, summary } = JSON.parse(await written('results.json'));
  return { tasks, summary, written, requests: model.requests };
}
