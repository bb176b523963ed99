import { shellWord } from '../../../src-shared/escaping';
import { deviceFailure, type Failure } from '../../../src-shared/failure';
import { deviceClosed } from '../failures';
import { type Adb, listAttached, troubleWith } from './adb';

/** Makes each word one argument of a command for the phone's shell, whatever it holds. */
export function command(...words: readonly (string | number)[]): string {
  return words
    .map(String)
    .map((word) => (/^[\w./:-]+$/.test(word) ? word : shellWord(word)))
    .join(' ');
}

/** The shell of one phone, which every call names. */
export class Shell {
  private readonly closing = new AbortController();
  private readonly running = new Set<Promise<unknown>>();

  constructor(
    private readonly adb: Adb,
    readonly serial: string,
  ) {}

  /** What the script printed, errors too. Android's programs exit with 0 after many a failure, so that is not given. */
  async run(script: string): Promise<string> {
    // On standard input, typed text stays out of this computer's process list and clear of its own quoting.
    const input = `{ ${script}\n} </dev/null 2>&1; echo; echo finished\n`;
    const { stdout, stderr } = await this.call(['shell', '-T', 'sh'], input);
    const text = stdout.toString().replaceAll('\r\n', '\n');
    const end = '\nfinished\n';
    if (text.endsWith(end)) return text.slice(0, -end.length);
    throw await this.lost(stderr);
  }

  /** Bytes, untouched on every system. If the phone goes away they are cut short, and nothing says so. */
  async bytes(script: string): Promise<Buffer> {
    return (await this.call(['exec-out', script])).stdout;
  }

  async close(): Promise<void> {
    this.closing.abort(deviceClosed());
    await Promise.allSettled(this.running);
  }

  private async lost(stderr: string): Promise<Failure> {
    const attached = await listAttached(this.adb).catch(() => []);
    const trouble = troubleWith(this.serial, attached.find(({ serial }) => serial === this.serial)?.state, 'device');
    const message = `The phone ${this.serial} stopped answering${stderr ? `: ${stderr.slice(-200)}` : ''}.`;
    return trouble ?? deviceFailure('phone-silent', message, 'Check its cable, and try again.');
  }

  private async call(args: string[], input?: string): ReturnType<Adb> {
    const { signal } = this.closing;
    signal.throwIfAborted();
    const call = this.adb(['-s', this.serial, ...args], { input, signal });
    this.running.add(call);
    const output = await call.finally(() => this.running.delete(call));
    signal.throwIfAborted();
    return output;
  }
}
