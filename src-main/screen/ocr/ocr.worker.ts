import type { Guess, Phrase } from '../../ports/pictures';
import { serve } from '../painter/pixel-thread';
import type { Job } from '.';
import { createReading } from './reading';
import { createRecogniser } from './recogniser';

const { label, line } = createRecogniser();
const read = createReading(label);

serve<Job, Phrase[] | Guess>((job, signal) => ('line' in job ? line(job.line) : read(job, signal)));
