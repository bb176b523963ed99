import type { BusConnection } from '../../freedesktop/bus-connection';

export const IBUS = {
  destination: 'org.freedesktop.IBus',
  path: '/org/freedesktop/IBus',
  interface: 'org.freedesktop.IBus',
};
const WANTS_FOCUS_AND_PROPERTIES = 0b11000;
const [NO_KEY, RELEASED] = [0xffffff, 1 << 30];
const [BUTTON, TOGGLE, RADIO] = [0, 1, 2];
const CHECKED = 1;
/** A button may go round several modes. */
const ROUNDS = 3;

type Text = [type: string, attachments: unknown, text: string];
type List = [type: string, attachments: unknown, properties: Property[]];
// prettier-ignore
type Property = [
  type: string, attachments: unknown, key: string, kind: number, label: Text, icon: string, tooltip: Text,
  isSensitive: boolean, isVisible: boolean, state: number, children: List, symbol: Text,
];

/** One of the switches that an engine shows in the panel, such as Chinese or English, or full or half width. */
export interface Mode {
  key: string;
  kind: number;
  state: number;
  /** A button tells its mode only by how it looks. */
  look: string;
}

interface Modes {
  read: () => Promise<Mode[]>;
  restore: (modes: readonly Mode[]) => Promise<void>;
}

function modesOf([, , properties]: List): Mode[] {
  return properties.flatMap(([, , key, kind, label, icon, , , , state, children, symbol]) => [
    { key, kind, state, look: JSON.stringify([label[2], icon, symbol[2]]) },
    ...modesOf(children),
  ]);
}

function needsSwitching(now: Mode | undefined, { kind, state, look }: Mode): boolean {
  if (!now) return false;
  if (kind === BUTTON) return now.look !== look;
  return now.state !== state && (kind === TOGGLE || (kind === RADIO && state === CHECKED));
}

/**
 * An engine that is chosen anew has forgotten its modes, and tells them only to the field that it serves. So this poses
 * as a field for a moment. The application's own gets the engine back with its next key.
 */
export async function withModes<T>(bus: BusConnection, use: (modes: Modes) => Promise<T>): Promise<T> {
  const path = await bus.call<string>(IBUS, 'CreateInputContext', 's', 'OSCAR');
  const field = { ...IBUS, path, interface: 'org.freedesktop.IBus.InputContext' };
  let told: Mode[] = [];
  const stop = bus.listen((signal) => {
    if (signal.path === path && signal.member === 'RegisterProperties') told = modesOf(signal.body?.[0] as List);
  });
  const read = async (): Promise<Mode[]> => {
    await bus.call(field, 'FocusOut');
    await bus.call(field, 'FocusIn');
    // The engine answers this after it has told of its modes.
    await bus.call(field, 'ProcessKeyEvent', 'uuu', NO_KEY, 0, RELEASED);
    return told;
  };
  const restore = async (wanted: readonly Mode[]): Promise<void> => {
    for (let round = 0; round < ROUNDS; round++) {
      const now = new Map((await read()).map((mode) => [mode.key, mode]));
      const others = wanted.filter((mode) => needsSwitching(now.get(mode.key), mode));
      if (others.length === 0) return;
      for (const { key, state } of others) await bus.call(field, 'PropertyActivate', 'su', key, state);
    }
  };
  try {
    await bus.call(field, 'SetCapabilities', 'u', WANTS_FOCUS_AND_PROPERTIES);
    return await use({ read, restore });
  } finally {
    stop();
    await bus.call({ ...field, interface: 'org.freedesktop.IBus.Service' }, 'Destroy');
  }
}
