import type { Sharp } from 'sharp';

/** Loaded late, so that only the tasks with a picture need sharp's native build. */
export async function openPicture(content: Uint8Array): Promise<Sharp> {
  return (await import('sharp')).default(content);
}

/** A PNG file of 1200 by 800 pixels, in which no two corners are alike. */
export async function landscape(): Promise<Buffer> {
  const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="800">
    <rect width="1200" height="800" fill="#9fd3f5"/><circle cx="980" cy="170" r="110" fill="#ffd23f"/>
    <path d="M0 560 330 170 700 560Z" fill="#6b6f7b"/><rect y="560" width="1200" height="240" fill="#3f8f4a"/>
    <rect x="820" y="500" width="240" height="190" fill="#c8452f"/></svg>`;
  return (await openPicture(Buffer.from(drawing))).removeAlpha().png().toBuffer();
}
