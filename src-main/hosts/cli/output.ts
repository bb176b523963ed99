import { writeFile } from 'node:fs/promises';
import { styleText } from 'node:util';
import { harmless } from '../../../src-shared/escaping';
import { messageOf, setupFailure } from '../../../src-shared/failure';
import type { Style } from '../../ports/terminal';

/** Set once, by the entry. */
export const terminal = { allowsColour: false };

/** The result of a command. In a pipe it stays exactly as it is. */
export function print(text: string): void {
  process.stdout.write(`${process.stdout.isTTY ? harmless(text) : text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** Progress and questions. */
export function say(text: string, style?: Style): void {
  const plain = harmless(text);
  const isColoured = style !== undefined && process.stderr.isTTY && terminal.allowsColour;
  process.stderr.write(`${isColoured ? styleText(style, plain, { stream: process.stderr }) : plain}\n`);
}

export function printError(text: string): void {
  say(text.trim(), 'red');
}

/** Screenshots and reports are private, like the records that they come from. */
export async function save(file: string, content: string | Uint8Array): Promise<void> {
  await writeFile(file, content, { mode: 0o600 }).catch((error: unknown) => {
    throw setupFailure(
      'unwritable',
      `${file} cannot be written: ${messageOf(error)}.`,
      'Give a path in a folder that exists and is yours.',
    );
  });
}
