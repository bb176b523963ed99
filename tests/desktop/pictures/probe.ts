// Paints and reads the BGRX pixels in a file, prints the outcome, and closes nothing.
import { readFileSync } from 'node:fs';
import { createTextReader } from '../../../src-main/screen/ocr';
import { createPainter } from '../../../src-main/screen/painter';

async function probe() {
  const rect = { x: 0, y: 0, width: 800, height: 600 };
  const capture = () => ({ rect, pixels: readFileSync('screen.bgra') });
  const phrases = await createTextReader().read(capture(), new AbortController().signal);
  const marks = phrases.map(({ text, bounds }, id) => ({ id, role: 'button' as const, name: text, bounds }));
  const order = { capture: capture(), image: { width: 400, height: 300 }, masks: [], marks };
  const { marked } = await createPainter().paint(order);
  const native = readFileSync('/proc/self/maps', 'utf8').includes('libvips');
  console.log(JSON.stringify({ phrases, marked: Buffer.from(marked!).toString('base64'), native, arch: process.arch }));
  if (process.versions.electron) (await import('electron')).app.quit();
}

probe().catch((error: unknown) => {
  console.error(error);
  process.exit(1);
});
