import { scriptFailure } from '../../../src-shared/failure';
import { lettersOf } from '../../../src-shared/names';
import type { Apps, InstalledApp } from '../../ports/device';
import { knownNames, nameOfPackage, wordsOfPackage } from './names';
import type { Phone } from './phone';
import { command } from './shell';

const MAIN = ['-a', 'android.intent.action.MAIN', '-c'];
const LAUNCHER = [...MAIN, 'android.intent.category.LAUNCHER'];
const HOME = [...MAIN, 'android.intent.category.HOME'];
const VIEW = ['-a', 'android.intent.action.VIEW', '-d'];
/** As a launcher does it: in a task of its own, which comes back as it was left. */
const AS_LAUNCHER = ['-f', '0x10200000'];
const MAX_LISTED = 80;

function packageOf(activity: string): string {
  return activity.split('/')[0] ?? '';
}

function appOf(id: string): InstalledApp {
  const name = nameOfPackage(id);
  return { id, name, aliases: knownNames(id).slice(1), isTerminal: /terminal/i.test(name) };
}

/** The applications that answer best to a name. */
export function appsNamed(apps: readonly InstalledApp[], name: string): InstalledApp[] {
  const wanted = lettersOf(name);
  const words = name.split(/\s+/).map(lettersOf).filter(Boolean);
  const tests: ((app: InstalledApp) => boolean)[] = [
    ({ id }) => id === name.trim(),
    (app) => [app.name, ...app.aliases].some((one) => lettersOf(one) === wanted),
    ({ id }) => wordsOfPackage(id).some((word) => lettersOf(word) === wanted),
    (app) => wanted.length > 2 && words.every((word) => lettersOf(app.id + app.name).includes(word)),
  ];
  return tests.map((test) => apps.filter(test)).find((found) => found.length > 0) ?? [];
}

export function createApps(phone: Phone): Apps {
  async function activities(verb: 'query-activities' | 'resolve-activity', intent: string[]): Promise<string[]> {
    const printed = await phone.shell.run(command('cmd', 'package', verb, '--brief', ...intent));
    return printed.match(/(?<=^ *)[\w.]+\/[\w.$]+$/gm) ?? [];
  }

  async function list(): Promise<InstalledApp[]> {
    return [...new Set((await activities('query-activities', LAUNCHER)).map(packageOf))].map(appOf);
  }

  async function intentFor(id: string, address: string | undefined): Promise<string[]> {
    // Naming the package keeps another application, which may be a blocked one, from taking the address.
    if (address !== undefined) return [...VIEW, checked(address), '-p', id];
    if ((await activities('resolve-activity', HOME)).map(packageOf).includes(id) && id !== 'com.android.settings')
      return HOME;
    const activity = (await activities('query-activities', LAUNCHER)).find((one) => packageOf(one) === id);
    if (activity) return [...LAUNCHER, ...AS_LAUNCHER, '-n', activity];
    const remedy = "Look for it with press('recents').";
    throw scriptFailure('app-not-found', `${nameOfPackage(id)} has no icon to start it by.`, remedy);
  }

  return {
    list,
    async find(name) {
      const apps = await list();
      const found = appsNamed(apps, name);
      if (found[0] && found.length === 1) return found[0];
      if (found.length > 1) {
        const message = `${JSON.stringify(name)} fits several applications: ${found.map(({ id }) => id).join(', ')}.`;
        throw scriptFailure('ambiguous', message, 'Give the package.');
      }
      const names = apps.slice(0, MAX_LISTED).map((app) => app.name);
      throw scriptFailure(
        'app-not-found',
        `No package on the phone resembles ${JSON.stringify(name)}. They are known as: ${names.join(', ')}.`,
        "Give its package, or click its icon: press('home'), then swipe up for all applications.",
      );
    },
    async handlerOf(address) {
      const intent = [...VIEW, checked(address)];
      // With no default, Android resolves to its own chooser.
      const chosen = (await activities('resolve-activity', intent)).filter((one) => !one.endsWith('ResolverActivity'));
      const activity = chosen[0] ?? (await activities('query-activities', intent))[0];
      if (activity) return appOf(packageOf(activity));
      throw scriptFailure('no-handler', `Nothing on the phone opens ${JSON.stringify(address)}.`);
    },
    async launch({ id }, address) {
      const intent = await intentFor(id, address);
      await phone.unlocked();
      await phone.change(command('am', 'start', ...intent));
    },
    restart: () => Promise.reject(scriptFailure('bad-arguments', 'A phone needs no restart to give its tree.')),
  };
}

function checked(address: string): string {
  if (/^[a-z][a-z\d+.-]+:[^\p{Cc}]*$/iu.test(address)) return address;
  const message = `${JSON.stringify(address)} is not an address, and the phone cannot open this computer's files.`;
  throw scriptFailure('bad-arguments', message, "Read it with files.*, or launch the phone's file manager.");
}
