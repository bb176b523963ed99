import { moving, serveThread } from '../base/worker-calls';
import { readChunks, type Request } from './chunks';
import type { Recognise } from './scan';

export interface DocumentCalls {
  read(request: Request, signal: AbortSignal): Promise<string[]>;
}

const recognise: Recognise = (capture) =>
  parent.call('recognise', moving(capture, capture.pixels.buffer as ArrayBuffer));
const calls: DocumentCalls = { read: (request) => readChunks(request, recognise) };
const parent = serveThread<{ recognise: Recognise }>(calls);
