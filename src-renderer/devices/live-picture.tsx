import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import type { LivePicture as Picture } from '../../src-shared/devices';
import type { Problem } from '../../src-shared/failure';
import type { Rect } from '../../src-shared/geometry';

interface Props extends Omit<ComponentProps<'canvas'>, 'ref'> {
  device: string;
  /** The least time between two pictures. */
  everyMs: number;
  onPicture: (screen: Rect) => void;
  /** No more pictures come after this. */
  onProblem: (problem: Problem) => void;
}

function draw(canvas: HTMLCanvasElement, { rect: { width, height }, pixels }: Picture): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const frame = new VideoFrame(pixels, { format: 'BGRX', codedWidth: width, codedHeight: height, timestamp: 0 });
  canvas.getContext('2d', { alpha: false })?.drawImage(frame, 0, 0);
  frame.close();
}

/** A device's screen as it changes. Each picture is asked for once the last is drawn, so none piles up. */
export function LivePicture({ device, everyMs, onPicture, onProblem, ...rest }: Props): ReactNode {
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
          draw(canvas.current, reply.value);
          drawn(reply.value.rect);
          first = false;
        }
        await rested;
      }
    };
    void follow();
    return () => showing.abort();
  }, [device, everyMs]);
  return <canvas ref={canvas} className="live-picture" {...rest} />;
}
