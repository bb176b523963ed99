import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Diagnosis } from '../../../src-shared/failure';
import { BusConnection } from '../freedesktop/bus-connection';
import { failed, type Finding, HOTKEYS_HEARD, ok, STOP_KEY, tried } from '../findings';
import type { Session } from '../freedesktop/session';
import { CAPTURE_REMEDY } from './frames';
import { PORTAL_REMEDY, portalVersion } from './portal';
import { readToken } from './restore-token';
import { Shell } from './shell';
import { boundsOf } from './windows';

/** Asks for no consent and sends no input. Never rejects. */
export async function diagnoseDesktop(session: Session, home: string): Promise<Diagnosis[]> {
  const bus = await BusConnection.join(session.bus).catch(() => undefined);
  const version = async (name: 'RemoteDesktop' | 'ScreenCast'): Promise<number> => (bus ? portalVersion(bus, name) : 0);
  const [display, cast, remote] = await Promise.all([
    tried('Display', () => checkShell(session)),
    version('ScreenCast'),
    version('RemoteDesktop'),
  ]).finally(() => bus?.close());
  const hasShell = display.status === 'ok';
  const findings: Record<string, Finding> = {
    Display: display,
    Capture: cast > 0 ? await checkGStreamer(session) : failed('There is no ScreenCast portal.', PORTAL_REMEDY),
    Input: remote > 0 ? await checkConsent(remote, home) : failed('There is no RemoteDesktop portal.', PORTAL_REMEDY),
    [STOP_KEY]: hasShell
      ? HOTKEYS_HEARD
      : failed("On Wayland only OSCAR's GNOME Shell extension can hear it.", 'Mend the display first.'),
  };
  return Object.entries(findings).map(([name, finding]) => ({ name, ...finding }));
}

async function checkShell(session: Session): Promise<Finding> {
  const shell = await Shell.connect(session);
  const { width, height } = boundsOf(await shell.scene().finally(() => shell.bus.close()));
  return ok(`GNOME on Wayland with OSCAR's extension, ${width}x${height}.`);
}

async function checkGStreamer({ variables }: Session): Promise<Finding> {
  try {
    for (const element of ['pipewiresrc', 'videoscale']) {
      await promisify(execFile)('gst-inspect-1.0', [element], { env: variables, timeout: 60_000 });
    }
    return ok('The ScreenCast portal and GStreamer are there.');
  } catch {
    return failed('GStreamer, or its plugin for PipeWire, is missing.', CAPTURE_REMEDY);
  }
}

async function checkConsent(version: number, home: string): Promise<Finding> {
  if (version < 2) return ok('The RemoteDesktop portal is there. It asks for your consent each time OSCAR is started.');
  const consent = (await readToken(home)) ? 'remembers your consent' : 'will ask for your consent';
  return ok(`The RemoteDesktop portal is there, and ${consent}.`);
}
