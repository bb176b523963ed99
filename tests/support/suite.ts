import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { ownSuite } from '../../src-main/evaluation/suite/index';
import type { Ending, TrialScope } from '../../src-main/evaluation/task';
import { type Desktop, startDesktop } from './desktop';

const CLAIM: Ending = { outcome: 'verified', summary: 'It is done.' };

/** Sets a task of the suite up for one test, and shows that a bare claim of success does not solve it. */
export async function setUpTask(id: string, env: Record<string, string> = {}) {
  let desktop!: Desktop;
  const workshop: TrialScope = {
    signal: new AbortController().signal,
    async desktop() {
      desktop = await startDesktop();
      onTestFinished(() => desktop.stop());
      return { ...desktop, env: { ...desktop.env, ...env } };
    },
    defer: (cleanUp) => onTestFinished(() => Promise.resolve(cleanUp()).then(() => undefined)),
  };
  const trial = await (await ownSuite().tasks()).find((task) => task.id === id)!.setUp(workshop);
  expect((await trial.check(CLAIM)).value).toBe(0);
  expect((await trial.check({ outcome: 'infeasible', summary: 'It cannot be done.' })).value).toBe(0);

  const at = (file: string) => path.join(desktop.home, file);
  const site = `http://${/MAP (127\S+)/.exec(await readFile(at('.local/bin/chromium'), 'utf8'))?.[1]}`;
  const xdotool = (...words: (string | number)[]) => desktop.run('xdotool', ...words.map(String));
  const windows = async (title: string) =>
    (await xdotool('search', '--onlyvisible', '--name', title).catch(() => '')).split('\n').filter(Boolean);
  const score = (ending: Partial<Ending> = {}) => trial.check({ ...CLAIM, ...ending });
  return {
    desktop,
    trial,
    site,
    at,
    xdotool,
    windows,
    /** Waits for the window, and gives it the keyboard. */
    async focus(title: string) {
      const activate = () => xdotool('search', '--onlyvisible', '--name', title, 'windowactivate', '--sync');
      await vi.waitFor(activate, { timeout: 90_000, interval: 100 });
    },
    get: async (page: string) => (await fetch(site + page)).text(),
    post: (page: string, fields: Record<string, string>) =>
      fetch(site + page, { method: 'POST', body: new URLSearchParams(fields) }),
    launch: (entry: string) => desktop.spawn('gio', ['launch', at(`.local/share/applications/${entry}.desktop`)]),
    read: (file: string) => readFile(at(file)),
    text: (file: string) => readFile(at(file), 'utf8'),
    write: (file: string, content: string | Uint8Array) => writeFile(at(file), content),
    async move(from: string, to: string) {
      await mkdir(path.dirname(at(to)), { recursive: true });
      await rename(at(from), at(to));
    },
    score,
    solved: (ending?: Partial<Ending>) =>
      expect.poll(() => score(ending)).toEqual({ value: 1, detail: expect.any(String) }),
    failed: async (reason: RegExp, ending?: Partial<Ending>) =>
      expect(await score(ending)).toEqual({ value: 0, detail: expect.stringMatching(reason) }),
  };
}
