import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type Diagnosis, failedBy } from '../../../src-shared/failure';
import type { Environment } from '../trees/atspi/bus';
import { CAPTURE_REMEDY } from './frames';
import { PORTAL_REMEDY, portalVersion } from './portal';
import { readToken } from './restore-token';
import { SessionBus } from './session-bus';
import { Shell } from './shell';
import { boundsOf } from './windows';

type Finding = Omit<Diagnosis, 'name'>;

const ok = (detail: string): Finding => ({ status: 'ok', detail });
const failed = (detail: string, remedy: string): Finding => ({ status: 'failed', detail, remedy });

/** Asks for no consent and sends no input. Never rejects. */
export async function diagnoseDesktop(env: Environment, home: string): Promise<Diagnosis[]> {
  const bus = await SessionBus.join(env).catch(() => undefined);
  const version = async (name: 'RemoteDesktop' | 'ScreenCast'): Promise<number> => (bus ? portalVersion(bus, name) : 0);
  const [display, cast, remote] = await Promise.all([
    checkShell(env),
    version('ScreenCast'),
    version('RemoteDesktop'),
  ]).finally(() => bus?.close());
  const hasShell = display.status === 'ok';
  const findings: Record<string, Finding> = {
    Display: display,
    Capture: cast > 0 ? await checkGStreamer(env) : failed('There is no ScreenCast portal.', PORTAL_REMEDY),
    Input: remote > 0 ? await checkConsent(remote, home) : failed('There is no RemoteDesktop portal.', PORTAL_REMEDY),
    'Stop key': hasShell
      ? ok('Hotkeys are heard in every application, also while a menu is open.')
      : failed("On Wayland only OSCAR's GNOME Shell extension can hear it.", 'Mend the display first.'),
  };
  return Object.entries(findings).map(([name, finding]) => ({ name, ...finding }));
}

async function checkShell(env: Environment): Promise<Finding> {
  try {
    const shell = await Shell.connect(env);
    const { width, height } = boundsOf(await shell.scene().finally(() => shell.bus.close()));
    return ok(`GNOME on Wayland with OSCAR's extension, ${width}x${height}.`);
  } catch (error) {
    return failedBy(error, 'Install OSCAR again.');
  }
}

async function checkGStreamer(env: Environment): Promise<Finding> {
  try {
    for (const element of ['pipewiresrc', 'videoscale']) {
      await promisify(execFile)('gst-inspect-1.0', [element], { env, timeout: 60_000 });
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
