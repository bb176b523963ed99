import { writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { ADB_KEYBOARD, BAR, LAUNCHER, type System } from './system';
import { toSvg, toXml } from './views';
import { windowDump } from './window-dump';

/** What a test can make go wrong. */
export interface Faults {
  /** The screen never rests, or uiautomator finds no window. Either way it exits with 0 and writes nothing. */
  dump?: 'restless' | 'rootless';
  screencap?: 'empty' | 'black';
  /** As on phones that ask for a second switch before adb may send input. */
  input?: 'forbidden';
}

export type Program = (args: string[]) => string | Buffer | Promise<string | Buffer>;

const thrown = (what: string) => `\nException occurred while executing 'input':\njava.lang.${what}\n`;
const after = (args: string[], flag: string) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);

function input(system: System, [verb = '', ...args]: string[]): string {
  const [x = 0, y = 0, toX = 0, toY = 0, ms = 300] = args.map(Number);
  const codes = args.map((code) => code.replace(/^KEYCODE_/, ''));
  if (verb === 'tap') system.touch({ x, y }, { x, y }, 0);
  else if (verb === 'swipe' || verb === 'draganddrop')
    system.touch({ x, y }, { x: toX, y: toY }, ms, verb === 'draganddrop');
  else if (verb === 'keyevent') for (const code of codes) system.key(code);
  // Android 12 has the command, but holds no modifier.
  else if (verb === 'keycombination' && system.level >= 31)
    system.key(codes.at(-1)!, system.level >= 33 && codes.includes('CTRL_LEFT'));
  else if (verb !== 'text') return `Unknown command: ${verb}\n`;
  else if (args[0] === undefined) return thrown('IllegalArgumentException: Argument expected after "text"');
  else if (/[^\n\t -~]/.test(args[0])) return thrown('NullPointerException: Attempt to get length of null array');
  else {
    // Only the first argument is typed, and by keys.
    for (const character of args[0].replaceAll('%s', ' ')) {
      if (character === '\n') system.key('ENTER');
      else if (character !== '\t') system.commit(character);
    }
  }
  return '';
}

function activities(system: System, args: string[]) {
  const scheme = after(args, '-d')?.split(':')[0];
  const isHome = args.includes('android.intent.category.HOME');
  return system.apps
    .filter((app) => (scheme ? app.schemes?.includes(scheme) : isHome === (app.package === LAUNCHER)))
    .filter((app) => [undefined, app.package].includes(after(args, '-p') ?? after(args, '-n')?.split('/')[0]))
    .map((app) => `${app.package}/.Main$Activity`);
}

function am(system: System, [verb, ...args]: string[]): string {
  const action = after(args, '-a');
  if (verb === 'broadcast') {
    if (action === 'ADB_INPUT_B64' && system.keyboards.current === ADB_KEYBOARD)
      system.commit(Buffer.from(after(args, 'msg')!, 'base64').toString());
    return `Broadcasting: Intent { act=${action} flg=0x400000 (has extras) }\nBroadcast completed: result=0\n`;
  }
  const starting = `Starting: Intent { act=${action} }\n`;
  if (action === 'android.settings.APP_SEARCH_SETTINGS') {
    system.launch('com.android.settings', action);
    return starting;
  }
  const found = activities(system, args).find((one) => (after(args, '-n') ?? one) === one);
  if (!found) return `${starting}Error: Activity not started, unable to resolve Intent { act=${action} }\n`;
  system.launch(found.split('/')[0]!, after(args, '-d'));
  return starting;
}

function ime({ keyboards }: System, [verb, id = '']: string[]): string {
  if (verb === 'list') return `${(id === '-a' ? keyboards.installed : keyboards.enabled).join('\n')}\n`;
  if (!(verb === 'set' ? keyboards.enabled : keyboards.installed).includes(id))
    return `Unknown input method ${id} cannot be selected for user #0\n`;
  if (verb === 'set') keyboards.current = id;
  else keyboards.enabled = [...keyboards.enabled.filter((one) => one !== id), ...(verb === 'enable' ? [id] : [])];
  return `Input method ${id}: done\n`;
}

function picture(system: System, isBlack: boolean) {
  const { screen, showing, keyboard } = system;
  const fill = (colour: string, bounds = screen) => toSvg({ kind: '', bounds, colour });
  const layers = [
    ...showing.map((window, at) => {
      const views = system.viewsOf(window);
      return (at > 0 ? fill('#00000055') : '') + (window.isSecure ? fill('#000000', views.bounds) : toSvg(views));
    }),
    system.isKeyboardShown ? fill('#b0bec5', keyboard) : '',
    fill('#263238', { ...screen, height: BAR }),
    fill('#263238', { ...screen, y: screen.height - BAR, height: BAR }),
    isBlack || system.power === 'asleep' ? fill('#000000') : system.power === 'locked' ? fill('#37474f') : '',
  ];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${screen.width}" height="${screen.height}">${layers.join('')}</svg>`;
}

/** The phone's programs, which answer as those of the Android Open Source Project do. */
export function programsOf(system: System, faults: Faults): Record<string, Program> {
  let drawn: { svg: string; pixels: Promise<Buffer> } | undefined;
  return {
    am: (args) => am(system, args),
    ime: (args) => ime(system, args),
    input: (args) =>
      faults.input
        ? thrown('SecurityException: Injecting input events requires the INJECT_EVENTS permission.')
        : input(system, args),
    getprop: ([name]) => `${name === 'ro.build.version.sdk' ? system.level : ''}\n`,
    settings: ([, , name]) => `${name === 'default_input_method' ? system.keyboards.current : null}\n`,
    dumpsys: ([service, section]) =>
      service === 'window' ? windowDump(system, section) : `Can't find service: ${service}\n`,
    cmd([, verb, ...args]) {
      const found = activities(system, args);
      const match = 'priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false';
      if (found.length === 0) return verb === 'resolve-activity' ? 'No activity found\n' : 'No activities found\n';
      if (verb === 'resolve-activity')
        return `${match}\n${found.length > 1 ? 'android/com.android.internal.app.ResolverActivity' : found[0]}\n`;
      const each = found.map((one, at) => `  Activity #${at}:\n    ${match}\n    ${one}\n`);
      return `${found.length} activities found:\n${each.join('')}`;
    },
    uiautomator([, file = '']) {
      if (faults.dump === 'restless') return 'ERROR: could not get idle state.\n';
      if (faults.dump || system.power !== 'awake') return 'ERROR: null root node returned by UiTestAutomationBridge.\n';
      const { front, level } = system;
      const head = `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="${Number(system.isLandscape)}">`;
      writeFileSync(file, `${head}${toXml(system.viewsOf(front), front.package, front.focus, level)}</hierarchy>`);
      return `UI hierchary dumped to: ${file}\n`;
    },
    async screencap() {
      if (faults.screencap === 'empty' || (system.level < 30 && system.front.isSecure)) return '';
      const svg = picture(system, faults.screencap === 'black');
      if (drawn?.svg !== svg) drawn = { svg, pixels: sharp(Buffer.from(svg)).ensureAlpha().raw().toBuffer() };
      const header = [system.screen.width, system.screen.height, 1, ...(system.level >= 28 ? [1] : [])];
      return Buffer.concat([Buffer.from(new Uint32Array(header).buffer), await drawn.pixels]);
    },
  };
}
