import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { eventSchema, type RunEvent } from '../../../src-shared/events';
import { newerFormat, parseJson } from '../../base/versioned-file';
import { lives, thisWriter, type Writer, writerSchema } from './writer';

export const RECORD_VERSION = 1;

const headerSchema = z.object({ format: z.literal('oscar-run'), version: z.number() });

export function eventsFile(folder: string): string {
  return path.join(folder, 'events.jsonl');
}

export function checkpointFile(folder: string): string {
  return path.join(folder, 'checkpoint.json');
}

export function reserveFile(folder: string): string {
  return path.join(folder, 'reserve');
}

/** Any id makes one plain file name. */
export function frameFile(folder: string, frameId: string): string {
  const name = frameId.replace(/[^\w-]/g, (character) => `%${character.charCodeAt(0).toString(16)}.`);
  return path.join(folder, 'frames', `${name}.jpg`);
}

/** The process id tells a run that is going on from one that was cut off. */
export function headerLine(): string {
  return `${JSON.stringify({ format: 'oscar-run', version: RECORD_VERSION, ...thisWriter() })}\n`;
}

/** Visits each event that can be read, a chunk of the file at a time. Says whether its writer still lives. */
export async function scanRecord(folder: string, visit: (event: RunEvent) => void): Promise<{ writerLives: boolean }> {
  const file = eventsFile(folder);
  let writer: Writer | undefined;

  function take(line: string): void {
    const json = parseJson(line.trim());
    const event = eventSchema.safeParse(json);
    if (event.success) return visit(event.data);
    const header = headerSchema.safeParse(json).data;
    if (header && header.version > RECORD_VERSION) throw newerFormat(file, header.version, RECORD_VERSION);
    if (header) writer ??= writerSchema.safeParse(json).data;
  }

  // Not readline, which in newer Node also ends a line at U+2028, and JSON leaves that unescaped.
  let rest = '';
  for await (const chunk of createReadStream(file, 'utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    lines.forEach(take);
  }
  take(rest);
  return { writerLives: writer !== undefined && lives(writer, (await stat(file)).mtimeMs) };
}
