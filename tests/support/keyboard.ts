import { readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './desktop';
import type { useDevice } from './x11';

let opened = 0;

/** Opens tests/fixtures/keyboard/thief.py, and gives its form the keyboard. */
export async function openForm(bench: ReturnType<typeof useDevice>, kind: string, env?: Record<string, string>) {
  const title = `Form ${++opened}`;
  const file = path.join(bench.desktop.home, `.form-${opened}.json`);
  bench.start('/usr/bin/python3', [path.join(root, 'tests/fixtures/keyboard/thief.py'), file, title, kind], env);
  const { id } = await bench.window((one) => one.title === title);
  if (kind === 'tk') await bench.window((one) => one.title === 'Thief');
  const activate = () => bench.device.screen.activate(id, new AbortController().signal);
  await activate();
  return { id, activate, held: (): { form: string; thief: string } => JSON.parse(readFileSync(file, 'utf8')) };
}
