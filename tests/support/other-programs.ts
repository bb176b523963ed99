import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from 'vitest';
import type { TreeNode } from '../../src-main/ports/device';
import { readEnvironment } from '../../src-main/base/environment';
import { openStorage } from '../../src-main/storage';
import { type Script, startModelServer, type Traits } from './model-server';
import { modelEnv } from './oscar';
import { openPortal, type Portal } from './overlay-portal';
import { useDevice } from './x11';

export const DELETE_ALL = "click({ role: 'button', name: 'Delete all' })";

export const addCustomer = (name: string) => `
  type(${name}, { into: { role: 'textbox', name: 'Name' } });
  type('Oslo', { into: { role: 'textbox', name: 'City' } });
  click({ role: 'button', name: 'Save' });`;

/** A desktop with the portal on it. Each test gets an empty form and a folder of OSCAR's of its own. */
export function usePortal() {
  const bench = useDevice({ screen: '1280x900' });
  const stage = {
    bench,
    portal: undefined as unknown as Portal,
    env: {} as Record<string, string>,
    storage: () => openStorage(readEnvironment(stage.env)),

    async useModel(script: Script, traits?: Traits) {
      const server = await startModelServer(script, traits);
      onTestFinished(() => server.close());
      Object.assign(stage.env, modelEnv(server));
      return server;
    },

    async saveRoutine() {
      const folder = path.join(stage.env.OSCAR_HOME, 'routines');
      await mkdir(folder, { recursive: true });
      await writeFile(
        path.join(folder, 'add.js'),
        `routine({ version: 1, name: 'Add a customer', params: { company: 'Company' } });
        subtask('Add it', () => { ${addCustomer('params.company')} }, () => exists({ name: params.company }));`,
      );
    },
  };
  beforeAll(async () => {
    stage.portal = await openPortal(bench.desktop);
  });
  beforeEach(async () => {
    stage.env = { ...bench.desktop.env, OSCAR_HOME: path.join(bench.desktop.home, `.oscar-${crypto.randomUUID()}`) };
    await stage.portal.reset();
  });
  afterAll(() => stage.portal.close());
  return stage;
}

/** OSCAR's own window as a screen reader has it, once it shows this button armed. */
export async function card(bench: ReturnType<typeof useDevice>, button: string) {
  const flat = (node: TreeNode): TreeNode[] => [node, ...node.children.flatMap(flat)];
  const find = () => bench.window(({ title, state }) => title === 'OSCAR asks' && state !== 'hidden');
  let nodes: TreeNode[] = [];
  async function isArmed() {
    const { root } = await bench.device.trees.read(await find(), [], 'showing', new AbortController().signal);
    nodes = root ? flat(root) : [];
    return nodes.some(({ role, name, states }) => role === 'button' && name === button && !states.includes('disabled'));
  }
  await expect.poll(isArmed).toBe(true);
  /** By its place in the page, as Chromium can be late to learn where its window is. */
  async function click(name: string) {
    const keys = [nodes.find(({ role }) => role === 'document')!.key, nodes.find((node) => node.name === name)!.key];
    const [page, target] = await Promise.all(keys.map(async (key) => (await bench.device.trees.refresh(key))!.bounds));
    const [x, y] = [target.x - page.x + target.width / 2, target.y - page.y + target.height / 2].map(Math.round);
    await bench.xdotool(`mousemove --window ${(await find()).id} ${x} ${y} click 1`);
  }
  async function takeKeyboard() {
    await click(nodes.find(({ role }) => role === 'textbox')!.name);
    await expect.poll(() => bench.xdotool('getwindowfocus getwindowname')).toBe('OSCAR asks\n');
  }
  return { text: nodes.map(({ name }) => name).join('\n'), click, takeKeyboard };
}
