import { randomBytes } from 'node:crypto';
import { open, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { RunEvent, RunSummary } from '../../../src-shared/events';
import type { Recorder } from '../../ports/storage';
import {
  createQueue,
  diskFailure,
  isFull,
  makeFolder,
  OWNER_ONLY,
  replaceFile,
  unlessMissing,
  writing,
} from '../../base/disk';
import { checkpointFile, eventsFile, frameFile, headerLine, RECORD_VERSION, reserveFile } from './record';
import { addToSummary, saveSummary } from './summary';

/** While the disk takes nothing, only this many frames wait in memory. */
const MAX_WAITING_FRAMES = 20;
/** Room that is held while the run goes on, for its ending. */
const RESERVE_BYTES = 128 * 1024;

/** What could not be written is kept and tried again, so a disk that was full for a while costs no event. */
export class RunRecorder implements Recorder {
  private readonly inTurn = createQueue();
  private readonly frames = new Map<string, Uint8Array>();
  private readonly framesOnDisk = new Set<string>();
  private readonly lines: string[] = [];
  private unwritten = Buffer.from(headerLine());
  private bytesWritten = 0;
  private summary?: RunSummary;
  private scheduled = false;
  private error?: unknown;
  private frameLoss?: unknown;
  private checkpoint?: { text: string; written?: Promise<void> };

  constructor(
    private readonly folder: string,
    private readonly onClosed: () => void,
  ) {}

  append(event: RunEvent): void {
    this.summary = addToSummary(path.basename(this.folder), this.summary, event);
    this.lines.push(`${JSON.stringify(event)}\n`);
    this.schedule();
  }

  saveFrame(frameId: string, jpeg: Uint8Array): void {
    this.frames.set(frameId, jpeg);
    this.schedule();
  }

  dropFrame(frameId: string): void {
    this.frames.delete(frameId);
    this.framesOnDisk.delete(frameId);
    // One that cannot be deleted only takes up room.
    void this.inTurn(() => rm(frameFile(this.folder, frameId), { force: true })).catch(() => {});
  }

  saveCheckpoint(fields: object): Promise<void> {
    this.checkpoint = { text: `${JSON.stringify({ version: RECORD_VERSION, ...fields })}\n` };
    return this.inTurn(async () => {
      await this.write();
      // Of several that wait, only the latest is written.
      const latest = this.checkpoint;
      if (!latest) return;
      const file = checkpointFile(this.folder);
      await writing(file, () => (latest.written ??= replaceFile(file, latest.text, { flush: true })));
    });
  }

  dropCheckpoint(): Promise<void> {
    this.checkpoint = undefined;
    const file = checkpointFile(this.folder);
    return this.inTurn(() => rm(file)).catch(unlessMissing('delete', file));
  }

  waitingFrame(frameId: string): Uint8Array | undefined {
    return this.frames.get(frameId);
  }

  /** Resolves once all that was given has been tried. */
  settle(): Promise<void> {
    return this.inTurn(() => this.write());
  }

  async flush(): Promise<void> {
    await this.settle();
    const error = this.error ?? this.frameLoss;
    if (error) throw diskFailure('write', this.folder, error);
  }

  async close(): Promise<void> {
    try {
      await this.inTurn(() => this.writeLastEvents());
      await this.flush();
      if (this.summary) await saveSummary(this.folder, this.summary, this.bytesWritten);
    } finally {
      this.onClosed();
    }
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    void this.settle();
  }

  private async write(): Promise<void> {
    this.scheduled = false;
    if (this.lines.length === 0 && this.frames.size === 0 && !this.error) return;
    const errors: unknown[] = [];
    const note = (error: unknown): void => void errors.push(error);
    const isFirst = this.bytesWritten === 0;
    if (isFirst) await makeFolder(path.join(this.folder, 'frames')).catch(note);
    // Events go first, so that they get what room is left.
    await this.writeEvents().catch(note);
    if (isFirst) await this.reserveRoom().catch(note);
    await this.writeFrames().catch(note);
    [this.error] = errors;
    if (!this.error) return;
    for (const frameId of [...this.frames.keys()].slice(0, -MAX_WAITING_FRAMES)) {
      this.frames.delete(frameId);
      this.frameLoss = this.error;
    }
  }

  /** Zeros would take no room on a disk that compresses. */
  private reserveRoom(): Promise<void> {
    return writeFile(reserveFile(this.folder), randomBytes(RESERVE_BYTES), { mode: OWNER_ONLY });
  }

  /** Gives up the reserve, and then as many frames as it takes, oldest first. What fails is left to the next flush. */
  private async writeLastEvents(): Promise<void> {
    await this.write();
    const frames = [...this.framesOnDisk].map((frameId) => frameFile(this.folder, frameId));
    for (const file of [reserveFile(this.folder), ...frames]) {
      await rm(file).catch(() => {});
      if (!this.error || !(await this.writeEvents().then(() => false, isFull))) return;
    }
  }

  private async writeEvents(): Promise<void> {
    const file = await open(eventsFile(this.folder), 'a', OWNER_ONLY);
    try {
      while (this.unwritten.length > 0 || this.lines.length > 0) {
        if (this.unwritten.length === 0) this.unwritten = Buffer.from(this.lines.splice(0, 500).join(''));
        const { bytesWritten } = await file.write(this.unwritten);
        this.unwritten = this.unwritten.subarray(bytesWritten);
        this.bytesWritten += bytesWritten;
      }
    } finally {
      await file.close();
    }
  }

  private async writeFrames(): Promise<void> {
    for (const [frameId, jpeg] of this.frames) {
      await replaceFile(frameFile(this.folder, frameId), jpeg);
      this.framesOnDisk.add(frameId);
      if (this.frames.get(frameId) === jpeg) this.frames.delete(frameId);
    }
  }
}
