import type { Connection } from './connection';

const ASYNCHRONOUS = 1;
const ALREADY_GRABBED = 1;
/** Keys past these are switches and media keys, which some laptops report as down for ever. */
const LAST_HELD_KEY = 135;

/** What decides where a key goes. A grab, such as a menu's or a password prompt's, overrules the focus. */
export interface Hold {
  focus: number;
  isGrabbed: boolean;
}

export async function readHold(x: Connection): Promise<Hold> {
  const window = x.hiddenWindow;
  const [{ focus }, status] = await Promise.all([
    x.demand('GetInputFocus'),
    // A hidden window cannot grab, so this changes nothing. The reason for the refusal tells whether another has.
    x.demand('GrabKeyboard', window, 0, 0, ASYNCHRONOUS, ASYNCHRONOUS),
  ]);
  return { focus, isGrabbed: status === ALREADY_GRABBED };
}

export async function isAnyKeyDown(x: Connection): Promise<boolean> {
  const keys = await x.demand('QueryKeymap');
  return keys.subarray(0, (LAST_HELD_KEY + 1) / 8).some((byte) => byte !== 0);
}

/**
 * Calls `send` if the keyboard is still held so, and the person has no key down that would mix with ours. The server
 * serves nobody else meanwhile, so no window can take the keyboard between the look and the keys.
 */
export async function whileHeld(x: Connection, { focus, isGrabbed }: Hold, send: () => void): Promise<boolean> {
  x.client.GrabServer();
  try {
    const [now, isMixed] = await Promise.all([readHold(x), isAnyKeyDown(x)]);
    if (isMixed || now.focus !== focus || now.isGrabbed !== isGrabbed) return false;
    send();
    return true;
  } finally {
    x.client.UngrabServer();
    await x.sync();
  }
}
