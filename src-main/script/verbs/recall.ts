import { z } from 'zod';
import { placeholder } from '../../screen/redactor';
import { refuseRedacted } from '../secrets';
import { defineVerb, nonEmpty } from '../verb';

export default defineVerb({
  name: 'recall',
  signature: '(key: string): any',
  doc: 'What `remember` kept, or undefined.',
  effects: [{ kind: 'reads', on: 'notes' }],
  args: z.tuple([nonEmpty]),
  run({ notes, secrets }, [key]): unknown {
    const json = notes.get(key);
    // A resumed run has its notes from the disk.
    refuseRedacted(json ?? '', secrets.names.map(placeholder), `The note ${JSON.stringify(key)}`);
    return json === undefined ? undefined : JSON.parse(json);
  },
});
