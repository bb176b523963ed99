import { clock } from '../../base/clock';
import type { PersonInput } from '../../ports/device';
import type { Listeners } from '../listeners';
import type { Helper } from './helper';

const RESTART_MS = 500;

/** Hears the person through a helper that does nothing else, until `end`. Fails when the stop key could not be heard. */
export async function hearPerson(helper: Helper, listeners: Listeners<PersonInput>, end: AbortSignal): Promise<void> {
  const rest = (): Promise<[]> => new Promise((resume) => clock.after(RESTART_MS, () => resume([])).unref());
  const relay = async (): Promise<void> => {
    while (!end.aborted) {
      for (const input of await helper.call('nextPersonInputs').catch(rest)) listeners.tellApart(input);
    }
  };
  await helper.call('startListening');
  void relay();
}
