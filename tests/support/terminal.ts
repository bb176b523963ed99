import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from 'vitest';
import { cli } from './oscar';

/** Runs the command in a real terminal, and types each answer once its question is showing. */
export async function atTerminal(
  env: Record<string, string>,
  args: string[],
  dialogue: [asked: string, answer: string][],
) {
  const command = [process.execPath, cli, ...args].map((word) => `'${word}'`).join(' ');
  const child = spawn('script', ['-qefc', command, '/dev/null'], { env: { ...env, NO_COLOR: '1' }, cwd: env.HOME });
  const closed = once(child, 'close');
  let screen = '';
  let read = 0;
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  for (const [asked, answer] of dialogue) {
    await expect.poll(() => screen.slice(read)).toContain(asked);
    read = screen.length;
    child.stdin.write(answer);
  }
  const [status] = await closed;
  return { status, screen };
}
