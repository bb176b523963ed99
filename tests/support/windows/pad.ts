import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { AppWindow } from '../../../src-main/ports/device';
import type { Stage } from '../contract-stage';
import { root } from '../desktop';

export const PAD = path.join(root, 'tests/fixtures/windows/pad.mjs');
export const titled = (title: string) => (window: AppWindow) => window.title === title;

/** The test window on Windows, real or Wine's. `open` starts it with a report file and a title. */
export function padWindows(folder: string, open: (report: string, title: string) => void) {
  const report = path.join(folder, 'pad.jsonl');
  writeFileSync(report, '');
  const received = (kind: string) =>
    readFileSync(report, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((one) => one.kind === kind)
      .map((one) => one.value);
  open(report, 'Contract ü谢');
  const stage: Omit<Stage, 'device' | 'stop'> = {
    isWindow: titled('Contract ü谢'),
    swatch: {
      at: ({ bounds }) => ({ x: bounds.x + 250, y: bounds.y + 100 }),
      rgb: [224, 112, 16],
      presses: () => ({ down: received('down').length, up: received('up').length }),
      scrolls: () => received('scroll'),
    },
    button: { name: 'Count', clicks: () => received('click').length },
    field: { name: 'Notes', text: () => received('text').at(-1) ?? '' },
    openOther() {
      open(path.join(folder, 'other.jsonl'), 'Other');
      return titled('Other');
    },
  };
  return { stage, received, report };
}
