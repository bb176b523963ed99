import type { Extensions } from 'x11';
import { setupFailure } from '../../../src-shared/failure';
import type { Connection } from './connection';
import { CORE_KEYBOARD } from './keymap';

export const ALL_DEVICES = 0;

/** What the server offers for sending input and hearing it. */
export interface InputExtensions {
  xkb: Extensions['xkb'];
  xinput: Extensions['xinput'];
  /** The keyboard that our keys come from. Its layout can differ from that of the real one. */
  virtualKeyboard: number;
  isVirtual(device: number): boolean;
}

export function checkSending({ extensions: { xtest, xkb } }: Connection): Extensions['xkb'] {
  if (xtest && xkb) return xkb;
  const missing = xtest ? 'XKEYBOARD' : 'XTEST';
  throw setupFailure(
    xtest ? 'no-xkb' : 'no-xtest',
    `The X server has no ${missing} extension, so OSCAR cannot click or type.`,
    `Start the X server with "+extension ${missing}", or remove the line that disables it from xorg.conf.`,
  );
}

export function checkHearing({ extensions: { xinput } }: Connection): Extensions['xinput'] {
  // Before 2.1, raw events stop while a menu is open.
  if (xinput?.xi2 && xinput.xi2.minorVersion >= 1) return xinput;
  throw setupFailure(
    'no-xinput',
    'The X server lacks XInput 2.1, so OSCAR could not hear its stop key.',
    'Use Xorg, Xvfb or TigerVNC in a version from 2012 or later.',
  );
}

export async function findInputExtensions(x: Connection): Promise<InputExtensions> {
  const [xkb, xinput] = [checkSending(x), checkHearing(x)];
  const devices = await x.demand<{ deviceId: number; name: string }[]>((reply) =>
    xinput.XIQueryDevice(ALL_DEVICES, reply),
  );
  const virtual = devices.filter(({ name }) => name.includes('XTEST'));
  return {
    xkb,
    xinput,
    virtualKeyboard: virtual.find(({ name }) => name.endsWith('keyboard'))?.deviceId ?? CORE_KEYBOARD,
    isVirtual: (device) => virtual.some(({ deviceId }) => deviceId === device),
  };
}
