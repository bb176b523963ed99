import { expect } from 'vitest';
import type { Stage } from './overlay-stage';

/** Answers the system's Open or Save dialog. */
export async function nameFile({ overlay, desktop }: Stage, file: string) {
  await expect.poll(() => desktop.run('xdotool', 'getactivewindow', 'getwindowname')).toMatch(/Open|Save/);
  // Typed, the path would race the dialog's completion. The field drops keys until it is drawn.
  await overlay.app.evaluate(({ clipboard }, text) => clipboard.writeText(text), file);
  await overlay.press('ctrl+l');
  const pasted = () => overlay.press('ctrl+a', 'ctrl+v', 'ctrl+a').then(() => desktop.run('xclip', '-o'));
  await expect.poll(pasted, { interval: 300 }).toBe(file);
  // Its button is enabled a moment later. These are the keys of Open and Save.
  await expect.poll(() => overlay.press('alt+o', 'alt+s').then(overlay.hasKeyboard), { interval: 300 }).toBe(true);
}
