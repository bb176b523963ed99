import { setupFailure } from '../../../src-shared/failure';
import type { Connection } from './connection';
import { CORE_KEYBOARD } from './keymap';

export const ALL_DEVICES = 0;

/** The devices that input sent through XTEST comes from. */
export interface VirtualDevices {
  /** The keyboard that our keys come from. Its layout can differ from that of the real one. */
  keyboard: number;
  includes(device: number): boolean;
}

export function checkSending({ extensions: { xtest, xkb } }: Connection): void {
  if (xtest && xkb) return;
  const missing = xtest ? 'XKEYBOARD' : 'XTEST';
  throw setupFailure(
    xtest ? 'no-xkb' : 'no-xtest',
    `The X server has no ${missing} extension, so OSCAR cannot click or type.`,
    `Start the X server with "+extension ${missing}", or remove the line that disables it from xorg.conf.`,
  );
}

export function checkHearing({ extensions: { xinput } }: Connection): void {
  // Before 2.1, raw events stop while a menu is open.
  if (xinput?.xi2 && xinput.xi2.minorVersion >= 1) return;
  throw setupFailure(
    'no-xinput',
    'The X server lacks XInput 2.1, so OSCAR could not hear its stop key.',
    'Use Xorg, Xvfb or TigerVNC in a version from 2012 or later.',
  );
}

export async function findVirtualDevices(x: Connection): Promise<VirtualDevices> {
  checkSending(x);
  checkHearing(x);
  const virtual = (await x.demand('xinput.XIQueryDevice', ALL_DEVICES)).filter(({ name }) => name.includes('XTEST'));
  return {
    keyboard: virtual.find(({ name }) => name.endsWith('keyboard'))?.deviceId ?? CORE_KEYBOARD,
    includes: (device) => virtual.some(({ deviceId }) => deviceId === device),
  };
}
