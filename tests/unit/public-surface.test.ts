import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { createProgram } from '../../src-main/hosts/cli/program';
import { root } from '../support/desktop';
import { connect } from '../support/mcp';

const read = (file: string) => readFile(path.join(root, file), 'utf8');

function commandLine(command = createProgram({}), words: string[] = []): string[] {
  const help = command.helpInformation();
  const entries = (title: string) => {
    const section = new RegExp(`^${title}:\\n([^]*?)(\\n\\n|$(?![^]))`, 'm').exec(help)?.[1] ?? '';
    return [...section.matchAll(/^ {2}(\S.*?)( {2}|$)/gm)].map(([, entry]) => entry.replace(' [options]', ''));
  };
  const own = ['oscar', ...words].join(' ');
  const lines = entries('Options').flatMap((flag) => (flag.endsWith('--help') ? [] : `${own} ${flag}`));
  for (const usage of entries('Commands').filter((one) => !one.startsWith('help'))) {
    const inner = command.commands.find((one) => one.name() === usage.split(' ')[0])!;
    lines.push(`${own} ${usage}`, ...commandLine(inner, [...words, inner.name()]));
  }
  return lines;
}

async function tools() {
  const { client } = await connect({});
  const fields = ({ properties = {}, required = [] }: Record<string, any> = {}) =>
    Object.entries<any>(properties).flatMap(([key, { type, items }]): string[] => [
      `${key}${required.includes(key) ? '' : '?'}: ${type}`,
      ...fields(items).map((field) => `${key}[].${field}`),
    ]);
  return (await client.listTools()).tools.flatMap(({ name, inputSchema, outputSchema }) => [
    `mcp ${name}`,
    ...fields(inputSchema).map((field) => `mcp ${name} takes ${field}`),
    ...fields(outputSchema).map((field) => `mcp ${name} gives ${field}`),
  ]);
}

async function library() {
  const entry = manifest.exports['.'];
  const lines = Object.keys(manifest.exports).map((name) => `library path ${name}`);
  lines.push(...Object.keys(await import(path.join(root, entry.default))).map((name) => `library value ${name}`));
  let within = '';
  for (const line of (await read(entry.types)).replace(/\/\*\*[^]*?\*\//g, '').split('\n')) {
    const opened = /^export interface (\w+)/.exec(line);
    if (opened || line === '}') within = opened ? `${opened[1]}.` : '';
    else if (line.trim()) lines.push(`library type ${within}${line.trim()}`);
  }
  return lines;
}

test('what is public is exactly what has been promised', async () => {
  const promised = (await read('tests/fixtures/public-surface.txt')).split('\n').filter(Boolean);
  const offered = [commandLine(), ...(await Promise.all([tools(), library()]))].flat();
  const without = (all: string[], some: string[]) => all.filter((line) => !some.includes(line));
  expect(without(promised, offered), 'Other programs rely on these').toEqual([]);
  expect(without(offered, promised), 'Add these to public-surface.txt, if they can stay for ever').toEqual([]);
}, 120_000);
