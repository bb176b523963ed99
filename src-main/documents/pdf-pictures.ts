import type { Plane } from '../ports/pictures';
import { OPS, type Page, Util } from './pdfjs';
import type { Piece } from './reading-order';
import { LONGEST_SIDE } from './scan';

type Matrix = [number, number, number, number, number, number];

/** As PDF.js decodes it: one bit for each pixel, or three or four bytes. */
interface Image {
  width: number;
  height: number;
  data: Uint8Array;
}

/** `matrix` takes the unit square to its place on the page. A stencil paints only its dark pixels. */
interface Placed {
  load: () => Promise<Image | null>;
  matrix: Matrix;
  isStencil: boolean;
}

interface PagePicture {
  /** Pixels for each unit of the page. */
  scale: number;
  covers: (piece: Piece) => boolean;
  draw(): Promise<Plane>;
}

/** Less of a page than this is a logo or a signature. */
const LEAST_SHARE = 0.08;

/** The page's pictures without its text and drawings, which would take a canvas. None if they are small. */
export async function pictureOf(page: Page): Promise<PagePicture | undefined> {
  const { width, height, transform } = page.getViewport({ scale: 1 });
  const placed = await imagesOf(page, transform as Matrix);
  const area = placed.reduce((sum, { matrix: [a, b, c, d] }) => sum + Math.abs(a * d - b * c), 0);
  if (area < width * height * LEAST_SHARE) return undefined;
  const scale = LONGEST_SIDE / Math.max(width, height);
  return {
    scale,
    covers: ({ left, y }) =>
      placed.some(({ matrix }) => within(matrix, left, y).every((part) => part >= 0 && part < 1)),
    async draw() {
      const size = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
      const grey = { ...size, data: new Uint8Array(size.width * size.height).fill(255) };
      for (const { load, matrix, isStencil } of placed) {
        const image = await load();
        if (image?.data) paint(grey, image, matrix.map((part) => part * scale) as Matrix, isStencil);
      }
      return grey;
    },
  };
}

async function imagesOf(page: Page, start: Matrix): Promise<Placed[]> {
  const { fnArray, argsArray } = await page.getOperatorList();
  const named = (id: string): Promise<Image | null> =>
    new Promise((resolve) => (id.startsWith('g_') ? page.commonObjs : page.objs).get(id, resolve));
  const placed: Placed[] = [];
  const saved: Matrix[] = [];
  let matrix = start;
  for (const [at, operator] of fnArray.entries()) {
    const args = argsArray[at] as unknown[] | null;
    const [first] = args ?? [];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? matrix;
    const change = operator === OPS.transform ? args : operator === OPS.paintFormXObjectBegin && first;
    if (change) matrix = Util.transform(matrix, change as number[]) as Matrix;
    const isStencil = operator === OPS.paintImageMaskXObject;
    if (!isStencil && operator !== OPS.paintImageXObject && operator !== OPS.paintInlineImageXObject) continue;
    const id = typeof first === 'string' ? first : (first as { data: unknown }).data;
    placed.push({ matrix, isStencil, load: async () => (typeof id === 'string' ? named(id) : (first as Image)) });
  }
  return placed;
}

/** Where a point of the page lies in the unit square. */
function within([a, b, c, d, e, f]: Matrix, x: number, y: number): [number, number] {
  const determinant = a * d - b * c;
  return [(d * (x - e) - c * (y - f)) / determinant, (a * (y - f) - b * (x - e)) / determinant];
}

function paint(page: Plane, { width, height, data }: Image, matrix: Matrix, isStencil: boolean): void {
  const channels = Math.floor(data.length / (width * height));
  const rowBytes = Math.ceil(width / 8);
  const shade = (column: number, row: number, ground: number): number => {
    if (channels < 3) {
      const isLight = ((data[row * rowBytes + (column >> 3)] ?? 0) >> (7 - (column & 7))) & 1;
      return isLight ? (isStencil ? ground : 255) : 0;
    }
    const at = (row * width + column) * channels;
    const own = ((data[at] ?? 0) + 2 * (data[at + 1] ?? 0) + (data[at + 2] ?? 0)) / 4;
    return channels === 4 ? ground + ((own - ground) * (data[at + 3] ?? 0)) / 255 : own;
  };
  const [a, b, c, d, e, f] = matrix;
  const range = (origin: number, one: number, other: number, most: number): [number, number] => [
    Math.max(0, Math.floor(origin + Math.min(0, one) + Math.min(0, other))),
    Math.min(most, origin + Math.max(0, one) + Math.max(0, other)),
  ];
  const [[left, right], [top, bottom]] = [range(e, a, c, page.width), range(f, b, d, page.height)];
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const ground = page.data[y * page.width + x] ?? 255;
      // Four samples keep the thin strokes of a finer scan.
      let sum = 0;
      for (let sample = 0; sample < 4; sample++) {
        const [u, v] = within(matrix, x + 0.25 + (sample & 1) / 2, y + 0.25 + (sample >> 1) / 2);
        const isInside = u >= 0 && u < 1 && v > 0 && v <= 1;
        sum += isInside ? shade(Math.floor(u * width), Math.floor((1 - v) * height), ground) : ground;
      }
      page.data[y * page.width + x] = sum / 4;
    }
  }
}
