import { vi } from 'vitest';
import type { Variables } from '../../src-main/base/environment';
import { adbIn } from '../../src-main/devices/android/adb';
import { parseDump, type View } from '../../src-main/devices/trees/android/dump';
import { androidDriver, openSettingsSearch } from '../../src-main/devices/android/index';
import type { Ability, Stage } from './contract-stage';

export const NOT_IN_SETTINGS: Ability[] = ['button', 'swatch', 'other', 'lines', 'unicode', 'redraws'];

const flat = (view?: View): View[] => (view ? [view, ...view.children.flatMap(flat)] : []);

/**
 * A stage for any phone from Android 10 on: the search of its settings, and its clock. A stock application reports
 * nothing, so the field's text comes from a dump of the stage's own.
 */
export async function settingsStage(env: Variables, serial: string): Promise<Stage> {
  const shell = async (line: string) => (await adbIn(env)(['-s', serial, 'exec-out', line])).stdout.toString();
  const shown = async () => {
    const file = '"${TMPDIR:-/data/local/tmp}/contract.xml"';
    const views = flat(parseDump(await shell(`uiautomator dump ${file}; cat ${file}; rm ${file}`)));
    const field = views.find(({ attributes }) => /(EditText|AutoCompleteTextView)$/.test(attributes.class!));
    if (!field) throw new Error("The settings' search field is not showing.");
    return field.attributes.text!;
  };
  const patiently = () => vi.waitFor(shown, { timeout: 120_000, interval: 500 });

  await openSettingsSearch(env, serial);
  const hint = await patiently();
  const device = await androidDriver(env, serial).connect();
  return {
    device,
    isWindow: ({ app, kind, state }) => kind === 'normal' && state !== 'hidden' && /settings/i.test(app),
    field: { text: () => patiently().then((text) => (text === hint ? '' : text)) },
    app: { name: 'Clock', isWindow: ({ app }) => /clock/i.test(app) },
    stop: () => device.close(),
  };
}
