import { Failure } from '../../../src-shared/failure';
import type { Env } from './address';
import { Connection } from './connection';

/** Connects to the session that `env` describes, or fails with a `setup` Failure. */
export async function openSession(env: Env): Promise<Connection> {
  if (!env.DISPLAY) {
    throw new Failure(
      'setup',
      'no-display',
      'There is no display: DISPLAY is not set.',
      'Start OSCAR from inside a desktop session, or set DISPLAY to that of one.',
    );
  }
  return Connection.open(env);
}
