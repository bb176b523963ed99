import { setTimeout as delay } from 'node:timers/promises';

/** For helpers that scripts use too, where Vitest's own waiting is not available. */
export async function until(holds: () => boolean | Promise<boolean>, patienceMs = 60_000) {
  for (const deadline = Date.now() + patienceMs; !(await holds()); await delay(50)) {
    if (Date.now() > deadline) throw new Error(`This never held: ${holds.toString()}`);
  }
}
