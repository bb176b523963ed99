import { Failure } from '../../../src-shared/failure';
import type { Env } from './address';
import { Connection } from './connection';

/** Connects to the session that `env` describes, or fails with a `setup` Failure. */
export async function openSession(env: Env): Promise<Connection> {
  // XWayland sets DISPLAY too, but shows only some of the windows and passes input only to those.
  if (env.XDG_SESSION_TYPE === 'wayland' || (env.WAYLAND_DISPLAY && env.XDG_SESSION_TYPE !== 'x11')) {
    throw new Failure(
      'setup',
      'wayland',
      'This is a Wayland session, which OSCAR does not support yet.',
      'Log out, choose an Xorg session on the login screen, such as "GNOME on Xorg" or "Plasma (X11)", and log in.',
    );
  }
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
