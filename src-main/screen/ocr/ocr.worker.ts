import { serveThread } from '../../base/worker-calls';
import { createReading } from './reading';
import { createRecogniser } from './recogniser';

const { label, line } = createRecogniser();
serveThread({ read: createReading(label), readLine: line });
