import type Sharp from 'sharp';

/** For a worker thread, whose `process` is its own. */
export async function loadSharp(): Promise<typeof Sharp> {
  // Electron's GLib collides with the one inside native sharp. sharp has no switch for its wasm build, but falls
  // back to it on a processor that it has no binary for.
  if (process.versions.electron && process.platform === 'linux') {
    Object.defineProperty(process, 'arch', { value: 'wasm32' });
  }
  const { default: sharp } = await import('sharp');
  // No picture comes twice, and the cache would hold on to each.
  sharp.cache(false);
  return sharp;
}
