import type { Action } from '../action';
import type { Frame } from '../elements';
import { type Point, toImage } from '../geometry';
import { type RunView, stepsOf, type StepView } from '../view';
import { type Content, markup, Markup } from './markup';

/** Keeps the report of a long run small enough to open and to send. */
const MAX_PICTURES = 150;
const TARGET_MARGIN = 4;

export function wentWrong({ status, result }: StepView): boolean {
  return status === 'failed' || status === 'running' || result?.status === 'failed';
}

/** The frames that the report shows. Beyond the limit it keeps the ending, the trouble and the earliest steps. */
export function chooseFrames(view: RunView): Frame[] {
  const steps = stepsOf(view).sort((a, b) => a.id - b.id);
  const around = (some: StepView[]): (Frame | undefined)[] => some.flatMap(({ before, after }) => [before, after]);
  const lasts = [...view.subtasks, ...view.dropped].flatMap(({ scripts }) =>
    scripts.flatMap((script) => script.steps.slice(-1)),
  );
  const wanted = [view.frame, ...around(steps.filter(wentWrong)), ...around(lasts), ...around(steps)];
  return [...new Map(wanted.flatMap((frame) => (frame ? [[frame.id, frame]] : []))).values()].slice(0, MAX_PICTURES);
}

function base64(bytes: Uint8Array): string {
  // Node's encoder is many times faster, and reports are made in the main process.
  const { Buffer } = globalThis as { Buffer?: { from(bytes: Uint8Array): { toString(as: 'base64'): string } } };
  if (Buffer) return Buffer.from(bytes).toString('base64');
  const pieces: string[] = [];
  // A multiple of three, so that only the last piece is padded.
  const size = 3 * 4096;
  for (let at = 0; at < bytes.length; at += size) {
    pieces.push(btoa(Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + size)) as string));
  }
  return pieces.join('');
}

/** Holds each picture once, however many steps show it. */
export class Gallery {
  private readonly numbers = new Map<string, number>();
  readonly definitions: Markup;

  constructor(frames: Frame[], jpegs: ReadonlyMap<string, Uint8Array>) {
    const images = frames.map(({ id, image }, number) => {
      const jpeg = jpegs.get(id);
      if (!jpeg) return undefined;
      this.numbers.set(id, number);
      const data = new Markup(base64(jpeg));
      return markup`<image id="picture-${number}" width="${image.width}" height="${image.height}" href="data:image/jpeg;base64,${data}"/>\n`;
    });
    this.definitions = markup`<svg class="gallery" aria-hidden="true"><defs>${images}</defs></svg>`;
  }

  /** With `action`, its target is drawn over the untouched picture. */
  figure(frame: Frame | undefined, caption: string, action?: Action): Content {
    if (!frame) return undefined;
    const number = this.numbers.get(frame.id);
    if (number === undefined) return markup`<p class="dim">${caption}: the picture is not in this report.</p>`;
    const { width, height } = frame.image;
    return markup`<figure tabindex="0"><svg viewBox="0 0 ${width} ${height}" role="img" aria-label="Screenshot: ${caption}"><use href="#picture-${number}"/>${action && aim(frame, action)}</svg><figcaption>${caption}</figcaption></figure>`;
  }
}

function aim(frame: Frame, { target, point, to }: Action): Content {
  const dot = (at: Point | undefined): Content => {
    const spot = at && toImage(frame, { ...at, width: 1, height: 1 });
    return spot && markup`<circle class="point" cx="${spot.x}" cy="${spot.y}" r="${target ? 5 : 12}"/>`;
  };
  const box = target && toImage(frame, target.bounds);
  const outline =
    box &&
    ['halo', 'target'].map(
      (kind) =>
        markup`<rect class="${kind}" x="${box.x - TARGET_MARGIN}" y="${box.y - TARGET_MARGIN}" width="${box.width + 2 * TARGET_MARGIN}" height="${box.height + 2 * TARGET_MARGIN}" rx="6"/>`,
    );
  return [outline, dot(point), dot(to)];
}
