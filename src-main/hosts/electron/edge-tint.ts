import { BaseWindow, type Rectangle } from 'electron';

const THICKNESS = 3;
const COLOURS = { driving: '#7c9cff', waiting: '#f2b84b' };

/** Shows who is in control. Four thin opaque windows: one transparent one would be black without a compositor. */
export class EdgeTint {
  readonly windows = Array.from({ length: 4 }, () => {
    const edge = new BaseWindow({
      title: 'OSCAR edge',
      show: false,
      frame: false,
      focusable: false,
      skipTaskbar: true,
      hasShadow: false,
      roundedCorners: false,
      enableLargerThanScreen: true,
    });
    edge.setAlwaysOnTop(true, 'screen-saver');
    return edge;
  });
  #shown = '';

  /** Without a tone the person is in control, and there is no tint. */
  show(tone: keyof typeof COLOURS | undefined, { x, y, width, height }: Rectangle): void {
    const wanted = tone ? [tone, x, y, width, height].join() : '';
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    const sides = [
      { x, y, width, height: THICKNESS },
      { x, y: y + height - THICKNESS, width, height: THICKNESS },
      { x, y, width: THICKNESS, height },
      { x: x + width - THICKNESS, y, width: THICKNESS, height },
    ];
    for (const [index, bounds] of sides.entries()) {
      const edge = this.windows[index];
      if (!edge || edge.isDestroyed()) continue;
      if (!tone) {
        edge.hide();
        continue;
      }
      edge.setBackgroundColor(COLOURS[tone]);
      edge.setBounds(bounds);
      if (!edge.isVisible()) edge.showInactive();
      edge.setIgnoreMouseEvents(true);
    }
  }
}
