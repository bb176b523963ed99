import { type Diagnosis, failedBy, setupFailure } from '../../../src-shared/failure';
import type { Device, DeviceDriver, PersonInput, Platform } from '../../ports/device';
import type { RawTrees } from '../../ports/raw';
import { ok, REINSTALL, STOP_KEY, tried, warning } from '../findings';
import { Listeners } from '../listeners';
import { createApps, type AppKinds } from './apps';
import type { Helper } from './helper';
import { NativeInput, type Typing } from './input';
import { hearPerson } from './person';
import { NativeScreen } from './screen';
import type { OwnHandles } from './system';
import { NativeTrees, type RenewableReader } from '../trees/native/trees';

/** What the main process has to know of a system. The rest is behind `System`, in the helpers. */
export interface Profile {
  platform: Platform;
  typing: Typing;
  kinds: AppKinds;
  source: RawTrees['source'];
  /** What only the process that owns OSCAR's windows can do to keep them out of captures. */
  conceal?: (handles: OwnHandles) => void;
}

export function nativeDriver(profile: Profile, startHelper: () => Helper): DeviceDriver {
  return { connect: () => connect(profile, startHelper), diagnose: () => diagnose(startHelper()) };
}

/** Each job has a helper of its own, so that a slow capture or a frozen application holds up neither keys nor a stop. */
async function connect({ platform, typing, kinds, source, conceal }: Profile, start: () => Helper): Promise<Device> {
  const helpers = { screen: start(), input: start(), person: start(), trees: start(), apps: start() };
  const screen = new NativeScreen(helpers.screen, conceal);
  const person = new Listeners<PersonInput>();
  const closing = new AbortController();
  const input = new NativeInput(helpers.input, screen, person, typing);
  const close = async (): Promise<void> => {
    screen.close();
    closing.abort();
    await input.close();
    await Promise.all(Object.values(helpers).map((helper) => helper.close()));
  };
  try {
    const faults = (await helpers.screen.call('diagnose', true)).filter(({ status }) => status === 'failed');
    const join = (part: 'detail' | 'remedy'): string => faults.map((fault) => fault[part]).join(' ');
    if (faults.length > 0) throw setupFailure('desktop-not-ready', join('detail'), join('remedy'));
    const listening = hearPerson(helpers.person, person, closing.signal);
    await Promise.all([listening, helpers.trees.call('prepareTrees'), helpers.input.call('bounds')]);
  } catch (error) {
    await close();
    throw error;
  }
  const reader: RenewableReader = {
    ask: (question, args) => helpers.trees.call('tree', question, args),
    renew: () => (helpers.trees.renew(), helpers.trees.call('prepareTrees')),
  };
  const trees = new NativeTrees(reader, screen, source);
  return { platform, screen, trees, input, apps: createApps(helpers.apps, screen, kinds), close };
}

async function diagnose(helper: Helper): Promise<Diagnosis[]> {
  const found = await helper
    .call('diagnose', false)
    .catch((error: unknown) => [{ name: 'Desktop', ...failedBy(error, REINSTALL) }]);
  if (found.every(({ status }) => status !== 'failed')) {
    found.push(
      await tried('Capture', async () => {
        const screen = await helper.call('bounds');
        await helper.call('pixels', { ...screen, width: 1, height: 1 }, []);
        return ok(`The screen can be read: ${screen.width}x${screen.height} pixels.`);
      }),
      await tried('Accessibility trees', async () => {
        const trouble = await helper.call('prepareTrees');
        if (trouble === undefined) return ok('Controls can be read.');
        return warning(trouble, 'Install OSCAR again, with its optional packages.');
      }),
      await tried(STOP_KEY, async () => {
        await helper.call('startListening');
        return ok("Hotkeys are heard, and told apart from OSCAR's own keys.");
      }),
    );
  }
  await helper.close();
  return found;
}
