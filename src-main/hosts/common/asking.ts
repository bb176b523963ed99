import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { commandSchema } from '../../../src-shared/commands';
import type { Settings } from '../../../src-shared/settings';
import type { RunView } from '../../../src-shared/view';
import { parseJson } from '../../base/versioned-file';

// What a host without a window says to the Electron that it has started to ask the person: lines of JSON over a local
// socket, as on Windows Electron has neither standard input nor Node's channel to a parent.

/** Starts OSCAR's Electron as that window. The socket's address follows. */
export const ASKING_FLAG = '--ask-for=';
/** Holds the window's first line, by which the host knows it from any other program that connects. */
export const TOKEN_VARIABLE = 'OSCAR_ASKING_TOKEN';

export interface Question {
  id: number;
  /** It has an open request, or else is paused. */
  view: RunView;
  /** The JPEG of the view's frame, in base64. */
  picture?: string;
  settings: Pick<Settings, 'hotkeys' | 'language' | 'theme' | 'overlayPlace'>;
  /** Whether the approve key works from any application. Otherwise only the window's own page hears it. */
  isKeyGlobal: boolean;
}

export type ToWindow =
  | { type: 'ask'; question: Question }
  | { type: 'withdraw' }
  /** The person pressed it. OSCAR's own input is never told of. */
  | { type: 'chord'; chord: string };

/** Sent once the window is hidden again. */
export const responseSchema = z.object({ id: z.number(), command: commandSchema });
export type Response = z.infer<typeof responseSchema>;

export function writeLine(socket: Socket, value: ToWindow | Response | string): void {
  socket.write(`${JSON.stringify(value)}\n`);
}

/** Trouble of any kind ends the connection, which is what both sides watch for. */
export function readLines(socket: Socket, hear: (value: unknown) => void): void {
  createInterface({ input: socket })
    .on('error', () => socket.destroy())
    .on('line', (line) => {
      const value = parseJson(line);
      if (value === undefined) socket.destroy();
      else hear(value);
    });
}
