import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { eventSchema, type EventOf, type RunEvent } from '../../src-shared/events';
import { type Desktop, root } from './desktop';
import { call, type ModelServer } from './model-server';

export const cli = path.join(root, 'out/main/cli.js');

export function modelEnv(server: ModelServer) {
  return { OSCAR_BASE_URL: server.url, OSCAR_API_KEY: server.apiKey };
}

/** Starts the built command, as a user would. */
export function startOscar(env: Record<string, string>, args: string[], input: string | Buffer = '') {
  const child = spawn(process.execPath, [cli, ...args], { env, cwd: env.HOME });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => {}).end(input);
  return { child, output, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
}

export function oscar(env: Record<string, string>, args: string[], input?: string | Buffer) {
  return startOscar(env, args, input).ended;
}

/** `oscar run --json` against a scripted model. */
export async function runTask(desktop: Desktop, server: ModelServer, instruction: string, ...flags: string[]) {
  const { status, stdout, stderr } = await oscar({ ...desktop.env, ...modelEnv(server) }, [
    'run',
    instruction,
    '--json',
    ...flags,
  ]);
  const events: RunEvent[] = stdout
    .trim()
    .split('\n')
    .map((line) => eventSchema.parse(JSON.parse(line)));
  const of = <T extends RunEvent['type']>(type: T) =>
    events.filter((event): event is EventOf<T> => event.type === type);
  // For the message of a failed assertion.
  const story = of('verified')
    .map(({ result }) => result.observed)
    .join('\n');
  return { status, stderr, events, of, story, ending: of('run.ended')[0]! };
}

export const plan = (...subtasks: object[]) => call('plan', { subtasks });

export const patch = (reason: string, ...subtasks: object[]) => call('patch', { reason, subtasks });

export const verdict = (status: 'passed' | 'failed' | 'unknown', observed: string, answer = observed) =>
  call('verdict', { status, observed, answer });
