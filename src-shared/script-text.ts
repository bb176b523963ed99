import { setupFailure } from './failure';

export const MAX_SCRIPT_BYTES = 1_000_000;

/** A guessed encoding would type the wrong characters, so only those that identify themselves are read. */
export function scriptText(bytes: Uint8Array, name: string): string {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw setupFailure('encoding', `The script from ${name} is not UTF-8 or UTF-16 text.`, 'Save it as UTF-8.');
  }
}
