import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import type { LivePicture as Picture } from '../../src-shared/devices';
import type { Problem } from '../../src-shared/failure';
import type { Rect } from '../../src-shared/geometry';

interface Props extends Omit<ComponentProps<'canvas'>, 'ref'> {
  device: string;
  /** The least time between two pictures. */
  everyMs: number;
  /** For a small picture: the page's own scaling would drop thin lines. */
  maxHeight?: number;
  onPicture: (screen: Rect, isBlank: boolean) => void;
  /** No more pictures come after this. */
  onProblem: (problem: Problem) => void;
}

/** In bytes: a prime number of pixels, so that the samples fall in every column. */
const SAMPLE_STRIDE = 4 * 97;

function draw(canvas: HTMLCanvasElement, { rect, pixels }: Picture, maxHeight: number): void {
  const scale = Math.min(1, (maxHeight * devicePixelRatio) / rect.height);
  const [width, height] = [Math.round(rect.width * scale), Math.round(rect.height * scale)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d', { alpha: false });
  if (!context) return;
  const frame = new VideoFrame(pixels, {
    format: 'BGRX',
    codedWidth: rect.width,
    codedHeight: rect.height,
    timestamp: 0,
  });
  context.imageSmoothingQuality = 'high';
  context.drawImage(frame, 0, 0, width, height);
  frame.close();
}

function isBlack({ pixels }: Picture): boolean {
  for (let at = 0; at < pixels.length; at += SAMPLE_STRIDE)
    if (pixels[at] || pixels[at + 1] || pixels[at + 2]) return false;
  return true;
}

/** A device's screen as it changes. Each picture is asked for once the last is drawn, so none piles up. */
export function LivePicture({
  device,
  everyMs,
  maxHeight = Infinity,
  onPicture,
  onProblem,
  ...rest
}: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const drawn = useEffectEvent(onPicture);
  const failed = useEffectEvent(onProblem);
  useEffect(() => {
    const showing = new AbortController();
    const follow = async (): Promise<void> => {
      for (let first = true; !showing.signal.aborted;) {
        const rested = new Promise((resolve) => setTimeout(resolve, everyMs));
        const reply = await window.oscar.call('nextPicture', { device, first });
        if (showing.signal.aborted) return;
        if ('problem' in reply) return failed(reply.problem);
        if (reply.value && canvas.current) {
          draw(canvas.current, reply.value, maxHeight);
          drawn(reply.value.rect, isBlack(reply.value));
          first = false;
        }
        await rested;
      }
    };
    void follow();
    return () => showing.abort();
  }, [device, everyMs, maxHeight]);
  return <canvas ref={canvas} className="live-picture covering" {...rest} />;
}
