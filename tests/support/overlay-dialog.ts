import { expect } from 'vitest';
import type { Stage } from './overlay-stage';

/** Answers the system's Open or Save dialog. */
export async function nameFile({ overlay, desktop }: Stage, file: string) {
  const title = () => desktop.run('xdotool', 'getactivewindow', 'getwindowname');
  await expect.poll(title).toMatch(/Open|Save/);
  // In an Open dialog, the key of Save starts a search.
  const accept = (await title()).includes('Open') ? 'alt+o' : 'alt+s';
  // Typed, the path would race the dialog's completion. The field drops keys until it is drawn.
  await overlay.app.evaluate(({ clipboard }, text) => clipboard.writeText(text), file);
  await overlay.press('ctrl+l');
  const pasted = () => overlay.press('ctrl+a', 'ctrl+v', 'ctrl+a').then(() => desktop.run('xclip', '-o'));
  await expect.poll(pasted, { interval: 300 }).toBe(file);
  // Its button is enabled a moment later.
  await expect.poll(() => overlay.press(accept).then(overlay.hasKeyboard), { interval: 300 }).toBe(true);
}
