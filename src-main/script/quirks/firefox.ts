import type { AppWindow } from '../../ports/device';

/** Against clickjacking, Firefox drops what a page gets in its first 100 ms and the few frames after them. */
export function newPageDeafMs({ app }: AppWindow): number {
  return /firefox/i.test(app) ? 250 : 0;
}
