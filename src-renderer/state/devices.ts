import { BACKGROUND, DESKTOP, isPhone } from '../../src-shared/devices';
import { ask } from './host';
import { CLEARED, liveRunOf, type Overlay, overlay, phrasesOf, shownRunOf, statusOf, update } from './store';

/** What the run on show was on, or else what the next one will be on. */
export function currentDevice(state: Overlay): string {
  const view = liveRunOf(state) ?? (state.screen === 'run' ? shownRunOf(state) : undefined);
  return view ? (view.device ?? DESKTOP) : statusOf(state).settings.device;
}

export function deviceName(state: Overlay, id: string): string {
  const { names } = phrasesOf(state).devices;
  if (!isPhone(id)) return id === BACKGROUND ? names.virtual : id === DESKTOP ? names.desktop : id;
  return state.devices.find((one) => one.id === id)?.name ?? `${names.android} ${id.slice('android:'.length)}`.trim();
}

/** Looking for phones starts adb, so it waits until the person asks. */
export async function chooseDevice(): Promise<void> {
  update({ palette: 'device' });
  const devices = (await ask('listDevices'))?.value;
  if (devices) update({ devices });
}

export function watch(device: string): void {
  const { screen, watching } = overlay();
  const from = screen === 'device' ? watching.from : screen;
  update({ ...CLEARED, screen: 'device', watching: { device, from }, enlarged: false });
}

export function stopWatching(): void {
  update(({ live, watching }) => ({ screen: live ? 'run' : watching.from, problem: undefined }));
}

export async function closeBackground(): Promise<void> {
  if (overlay().screen === 'device') stopWatching();
  await ask('closeBackground');
}
