import type { Overlay } from './overlay';

/** By keyboard, from the bar. */
export async function chooseDevice(overlay: Overlay, name: string) {
  await overlay.summon();
  if (await overlay.page.locator('[data-surface=device]').isVisible()) await overlay.press('Escape');
  await overlay.press('ctrl+n', 'ctrl+g');
  await overlay.page.getByRole('option', { name }).waitFor();
  await overlay.type(name);
  await overlay.page.getByRole('option').nth(1).waitFor({ state: 'detached' });
  await overlay.press('Return');
  await overlay.button(`Device: ${name}`).waitFor();
}

/** The red, green and blue that the live view shows that part of the way across and down. */
export function shownAt({ page }: Overlay, x: number, y: number) {
  return page.locator('canvas').evaluate(
    (canvas: HTMLCanvasElement, at) => {
      const { data } = canvas.getContext('2d')!.getImageData(at.x * canvas.width, at.y * canvas.height, 1, 1);
      return Array.from(data).slice(0, 3);
    },
    { x, y },
  );
}

/** The live view once it has the keyboard. */
export const remoteOf = ({ page }: Overlay) => page.locator('[data-keyboard=true] .remote textarea:focus');

/** Clicks in the live view on a point of the device's screen. */
export async function clickRemote(overlay: Overlay, x: number, y: number) {
  const { width, height } = await overlay.page
    .locator('canvas')
    .evaluate((canvas: HTMLCanvasElement) => ({ width: canvas.width, height: canvas.height }));
  await overlay.click(overlay.page.locator('.remote textarea'), { x: x / width, y: y / height });
}
