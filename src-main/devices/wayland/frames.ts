import { type ChildProcess, spawn } from 'node:child_process';
import { deviceFailure, type Failure } from '../../../src-shared/failure';
import { area, type Rect } from '../../../src-shared/geometry';
import type { Variables } from '../../base/environment';
import { changesBetween } from '../differences';
import type { Stream } from './portal';

export const CAPTURE_REMEDY =
  'Install with: sudo apt install gstreamer1.0-tools gstreamer1.0-pipewire gstreamer1.0-plugins-base';
/** Each frame is a whole picture, which the shell paints and this process reads. */
const MAX_RATE = 20;
/** The extension's mark in the corner, with the rim that scaling may smear it over. */
const MARK_PX = 3;

/** The pictures of one monitor, in the shell's pixels. PipeWire sends one only when something has been drawn. */
export class Frames {
  readonly rect: Rect;
  /** Blue, green, red and an unused byte. It is overwritten once the frame after the next has begun. */
  latest: Buffer | undefined;
  /** The colour that the extension's mark has in `latest`, from 0 to 7. */
  mark = 0;
  count = 0;
  failure: Failure | undefined;
  readonly #child: ChildProcess;
  readonly #onChange: (regions: Rect[]) => void;
  #next: Buffer;
  #filled = 0;

  /** `onChange` is called for each frame, with what differs from the last, and on a failure. */
  constructor(env: Variables, { node, rect }: Stream, onChange: (regions: Rect[]) => void) {
    this.rect = rect;
    this.#onChange = onChange;
    this.#next = Buffer.alloc(area(rect) * 4);
    const pipeline = [
      // Left to itself, PipeWire would fall back on a camera once the cast is gone.
      `pipewiresrc path=${node} always-copy=true stream-properties=p,node.dont-reconnect=true,node.dont-fallback=true`,
      `video/x-raw,format=BGRx,max-framerate=${MAX_RATE}/1`,
      'queue leaky=downstream max-size-buffers=1 max-size-bytes=0 max-size-time=0',
      'videoscale add-borders=false',
      `video/x-raw,width=${rect.width},height=${rect.height}`,
      'fdsink fd=1 sync=false',
    ];
    const args = ['-q', ...pipeline.join(' ! ').split(' ')];
    const child = (this.#child = spawn('gst-launch-1.0', args, { env, stdio: ['ignore', 'pipe', 'pipe'] }));
    let complaint = '';
    child.stderr.on('data', (chunk: Buffer) => (complaint ||= chunk.toString().trim().split('\n')[0] ?? ''));
    child.stdout.on('data', (chunk: Buffer) => this.#take(chunk));
    child.on('error', (error) => this.#fail(error.message));
    child.on('close', () => this.#fail(complaint || 'GStreamer ended'));
  }

  stop(): void {
    this.#child.stdout?.destroy();
    this.#child.kill('SIGKILL');
  }

  #fail(why: string): void {
    this.failure ??= deviceFailure('no-capture', `The screen cannot be read (${why}).`, CAPTURE_REMEDY);
    this.#onChange([]);
  }

  #take(chunk: Buffer): void {
    for (let used = 0; used < chunk.length;) {
      const copied = chunk.copy(this.#next, this.#filled, used);
      used += copied;
      this.#filled += copied;
      if (this.#filled < this.#next.length) return;
      const [before, frame] = [this.latest, this.#next];
      this.mark = takeMark(frame, this.rect.width);
      this.latest = frame;
      this.count++;
      this.#next = before ?? Buffer.alloc(frame.length);
      this.#filled = 0;
      this.#onChange(before ? changesBetween(before, frame, this.rect) : []);
    }
  }
}

/** Reads the mark, and paints it over with the pixels next to it. */
function takeMark(frame: Buffer, width: number): number {
  const mark = [0, 1, 2].reduce((bits, channel) => bits | ((frame.readUInt8(channel) >> 7) << channel), 0);
  for (let row = 0; row < MARK_PX; row++) {
    const [from, to] = [row * width * 4, (row * width + MARK_PX) * 4];
    frame.fill(frame.subarray(to, to + 4), from, to);
  }
  return mark;
}
