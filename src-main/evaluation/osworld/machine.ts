import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { Progress } from '../../base/progress';
import type { TrialDesktop } from '../task';
import { APPLICATIONS, type Command, VM_HOME } from './commands';
import { furnish, KIT } from './furnishing';
import { describe, processesOf } from './processes';
import { unfit } from './unfit';

const COMMAND_MS = 120_000;
const WINDOW_MS = 90_000;
const SETTLE_MS = 20_000;
const POLL_MS = 100;
const QUIET_POLLS = 6;

/** A throw-away desktop in the place of OSWorld's virtual machine. */
export class Machine {
  private readonly env: Record<string, string>;

  private constructor(
    private readonly desktop: TrialDesktop,
    readonly signal: AbortSignal,
    private readonly placeholders: Map<string, number>,
  ) {
    const PATH = `${path.join(desktop.home, KIT, 'bin')}:${desktop.env.PATH}`;
    this.env = { ...desktop.env, PATH, QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' };
  }

  static async on(desktop: TrialDesktop, signal: AbortSignal): Promise<Machine> {
    // It takes the place of /home/user inside shell and Python text.
    if (!/^[\w./-]+$/.test(desktop.home))
      throw unfit(`The folder ${desktop.home} has a character that a shell would read.`, 'Set TMPDIR to a plain path.');
    await furnish(desktop.home);
    const root = await desktop.run('xwininfo', '-root');
    const sizes = ['Width', 'Height'].flatMap((side): [string, number][] => {
      const [name, size] = [`SCREEN_${side.toUpperCase()}`, Number(new RegExp(`${side}: (\\d+)`).exec(root)?.[1])];
      return [
        [name, size],
        [`${name}_HALF`, Math.floor(size / 2)],
      ];
    });
    return new Machine(desktop, signal, new Map(sizes));
  }

  /** The text with the virtual machine's home folder and screen size replaced by this desktop's. */
  localise(text: string): string {
    return text
      .replace(VM_HOME, this.desktop.home)
      .replace(/\{(SCREEN_\w+)\}/g, (whole, name: string) => String(this.placeholders.get(name) ?? whole));
  }

  /** Undefined when there is no such file in the home folder. */
  read(name: string): Promise<string | undefined> {
    return readFile(path.join(this.desktop.home, name), 'utf8').catch(() => undefined);
  }

  /** A status other than 0 is a result, as it is to OSWorld's server. */
  execute(argv: readonly string[]): Promise<{ output: string; error: string; status: number }> {
    const [program = '', ...args] = this.wordsOf(argv);
    const { env, signal } = this;
    return new Promise((resolve, reject) => {
      const options = { env, signal, cwd: this.desktop.home, timeout: COMMAND_MS, maxBuffer: 2 ** 26 };
      execFile(program, args, options, (failure, output, error) => {
        const status = failure ? failure.code : 0;
        if (typeof status === 'number') return resolve({ output, error, status });
        if (signal.aborted) return reject(signal.reason);
        reject(unfit(`${program} ${status === 'ENOENT' ? 'is not installed' : 'did not finish'}.`));
      }).stdin?.end();
    });
  }

  /** OSWorld gives an application a minute to start. This waits for its window, and until it rests. */
  async launch({ argv, programs }: Command): Promise<void> {
    let before = await this.windows();
    const [program = '', ...args] = this.wordsOf(argv);
    const child = this.desktop.spawn(program, args, this.env);
    let hasFailed = false;
    child.on('error', () => (hasFailed = true));
    const application = programs.find((name) => APPLICATIONS.has(name));
    if (application) {
      const ended = (): boolean => hasFailed || child.exitCode !== null;
      const isUp = async (): Promise<boolean> => {
        // A program that has just ended may still be listed, and the next one is given its windows' ids.
        before = (await this.windows()).filter((id) => before.includes(id));
        // A splash screen never takes the keyboard.
        return (await this.windows('_NET_ACTIVE_WINDOW')).some((id) => !before.includes(id));
      };
      await Progress.within(WINDOW_MS, this.signal).until(async () => ended() || isUp(), POLL_MS);
    }
    await this.settle();
    // One that was running already has been handed the command.
    if (application && (hasFailed || child.exitCode || (await this.windows()).length === 0))
      throw unfit(`${application} did not start.`, 'Start it by hand to see why.');
  }

  /** What `pkill NAME` does, but only on this desktop. Resolves once they have saved their settings and ended. */
  async end(name: string): Promise<void> {
    const all = await processesOf(this.desktop);
    const named = all.filter((one) => one.name.replace(/^chromium/, 'chrome').includes(name));
    // A browser ends its own helpers, after it has written what it holds in memory.
    const heads = named.filter((one) => !named.some((other) => other.pid === one.parent && other.name === one.name));
    for (const { pid } of heads) {
      try {
        process.kill(pid);
      } catch {
        // It has ended meanwhile.
      }
    }
    const haveEnded = async (): Promise<boolean> =>
      !(await Promise.all(heads.map(({ pid }) => describe(pid)))).some(Boolean);
    await Progress.within(SETTLE_MS, this.signal).until(haveEnded, POLL_MS);
  }

  /** Stands for OSWorld's fixed waits: until nothing on the desktop is at work, or for as long as it waits. */
  async settle(): Promise<void> {
    let quiet = 0;
    await Progress.within(SETTLE_MS, this.signal).until(async () => {
      quiet = (await processesOf(this.desktop)).some(({ isBusy }) => isBusy) ? 0 : quiet + 1;
      return quiet >= QUIET_POLLS;
    }, POLL_MS);
  }

  private async windows(property = '_NET_CLIENT_LIST'): Promise<string[]> {
    return (await this.desktop.run('xprop', '-root', property)).match(/0x(?!0\b)\w+/g) ?? [];
  }

  private wordsOf(argv: readonly string[]): string[] {
    return argv.map((word) => this.localise(word.replace(/^~\//, '/home/user/')));
  }
}
