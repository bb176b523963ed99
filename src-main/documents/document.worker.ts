import { once } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Phrase } from '../ports/pictures';
import { answer, type Job } from './answer';
import { MAX_SECONDS } from './limits';
import type { Recognise } from './scan';

const port = parentPort as MessagePort;

const recognise: Recognise = async (capture) => {
  port.postMessage({ capture }, [capture.pixels.buffer as ArrayBuffer]);
  const [phrases] = (await once(port, 'message')) as [Phrase[]];
  return phrases;
};

// Should a parser never settle, the thread stays until the reader's time limit instead of ending without a word.
setInterval(() => undefined, MAX_SECONDS * 1000);
void answer(workerData as Job, recognise).then((reply) => port.postMessage(reply));
