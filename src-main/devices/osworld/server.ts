import { z } from 'zod';
import input from '../../../resources/osworld/guest/input.py?raw';
import nodes from '../../../resources/osworld/guest/nodes.py?raw';
import prelude from '../../../resources/osworld/guest/prelude.py?raw';
import system from '../../../resources/osworld/guest/system.py?raw';
import windows from '../../../resources/osworld/guest/windows.py?raw';
import { Failure, type FailureCode, messageOf, type Problem, setupFailure } from '../../../src-shared/failure';
import { Progress } from '../../base/progress';

const PROGRAMS = { input, nodes, system, windows };
/** The server gives a command two minutes. */
const TIMEOUT_MS = 130_000;
/** Linux takes at most 128 kB in one argument. */
const ARGUMENT = /.{1,100000}/g;

const executionSchema = z.object({ output: z.string(), error: z.string(), returncode: z.number() });

export type Request = { operation: string } & Record<string, unknown>;

/** The HTTP server that runs in OSWorld's virtual machine. */
export class Server {
  readonly base: URL;
  /** Trouble is the user's to mend until the device is connected. */
  failureKind: Extract<Problem['kind'], 'setup' | 'device'> = 'setup';
  private readonly closing = new AbortController();

  constructor(address: string) {
    const written = /^[a-z]+:\/\//i.test(address) ? address : `http://${address}`;
    if (!/^https?:/i.test(written) || !URL.canParse(written)) {
      const message = `${JSON.stringify(address)} is not an http address.`;
      throw setupFailure('bad-address', message, 'Write it like osworld:http://127.0.0.1:5000.');
    }
    this.base = new URL(written.replace(/\/?$/, '/'));
  }

  async ask(route: string, init: RequestInit = {}): Promise<Buffer> {
    const exchange = async (signal: AbortSignal): Promise<Buffer> => {
      const response = await fetch(new URL(route, this.base), { ...init, redirect: 'error', signal });
      const body = Buffer.from(await response.arrayBuffer());
      if (!response.ok) throw this.wrongAnswer(route, `status ${response.status}`);
      return body;
    };
    try {
      return await Progress.within(TIMEOUT_MS, this.closing.signal).limit(exchange, new Error('timed out'));
    } catch (error) {
      if (error instanceof Failure) throw error;
      const why = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      const message = `OSWorld's server at ${this.base.origin} does not answer (${why}).`;
      throw this.failure('no-server', message, 'Start the virtual machine, and check its address and port.');
    }
  }

  async json<T>(route: string, schema: z.ZodType<T>, body?: object): Promise<T> {
    const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    return this.parse(route, schema, (await this.ask(route, body ? post : {})).toString());
  }

  /** Runs one of our programs in the machine, without a shell. The request travels as data beside the code. */
  async run<T>(program: keyof typeof PROGRAMS, request: Request, schema: z.ZodType<T>): Promise<T> {
    const data = Buffer.from(JSON.stringify(request)).toString('base64').match(ARGUMENT) ?? [];
    const command = ['python3', '-c', prelude + PROGRAMS[program], ...data];
    const { output, error, returncode } = await this.json('execute', executionSchema, { command, shell: false });
    // python-xlib prints its warnings among the output.
    if (returncode === 0) return this.parse('execute', schema, output.trim().split('\n').at(-1) ?? '');
    throw this.failure(
      'guest-failed',
      `A command failed in the virtual machine: ${error.trim().split('\n').at(-1) || `status ${returncode}`}.`,
      "It needs an X11 session, and python3 with Xlib, gi and pyatspi, as OSWorld's Ubuntu image has.",
    );
  }

  wrongAnswer(route: string, why: string): Failure {
    const message = `${this.base.origin} does not answer /${route} as OSWorld's server does (${why}).`;
    return this.failure('wrong-answer', message, "Check the port, and read the server's log.");
  }

  close(): void {
    this.closing.abort(new Error('closed'));
  }

  private failure(code: FailureCode, message: string, remedy: string): Failure {
    return new Failure(this.failureKind, code, message, remedy);
  }

  private parse<T>(route: string, schema: z.ZodType<T>, text: string): T {
    try {
      return schema.parse(JSON.parse(text));
    } catch {
      throw this.wrongAnswer(route, `it said ${JSON.stringify(text.slice(0, 60))}`);
    }
  }
}
