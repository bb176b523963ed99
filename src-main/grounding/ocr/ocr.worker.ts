import { serve } from '../painter/pixel-thread';
import { createReading } from './reading';
import { createRecogniser } from './recogniser';

serve(createReading(createRecogniser()));
