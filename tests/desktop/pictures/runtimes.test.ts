import { execFile } from 'node:child_process';
import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { build } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Desktop, root, startDesktop } from '../../support/desktop';

const run = promisify(execFile);
// Inside the package, where the workers can be found.
const outDir = path.join(root, 'out/pictures-probe');
let desktop: Desktop;

beforeAll(async () => {
  const ssr = path.join(import.meta.dirname, 'probe.ts');
  await build({ configFile: false, logLevel: 'warn', build: { ssr, outDir } });
  desktop = await startDesktop({ screen: '800x600' });
});

afterAll(async () => {
  await desktop.stop();
  await rm(outDir, { recursive: true, force: true });
});

/** Ends only if the idle threads let the process go. */
async function probe(runtime: string, ...flags: string[]) {
  const picture = path.join(root, 'tests/unit/pictures/form.png');
  await desktop.run('convert', picture, '-extent', '800x600', '-depth', '8', 'bgra:screen.bgra');
  const options = { env: desktop.env, cwd: desktop.home };
  const { stdout, stderr } = await run(runtime, [...flags, path.join(outDir, 'probe.js')], options);
  const outcome = JSON.parse(stdout);
  expect(outcome.phrases.map(({ text }: { text: string }) => text)).toEqual(expect.arrayContaining(['Cancel', '保存']));
  const marked = await sharp(Buffer.from(outcome.marked, 'base64')).metadata();
  expect(marked).toMatchObject({ format: 'jpeg', width: 400, height: 300 });
  expect(await readdir(desktop.home)).not.toContainEqual(expect.stringContaining('traineddata'));
  return { ...outcome, stderr };
}

test('Node reads, paints with native sharp, prints nothing and ends by itself', async () => {
  expect(await probe(process.execPath)).toMatchObject({ native: true, stderr: '' });
});

test('Electron reads, and paints without native sharp or GLib errors', async () => {
  const folder = (await run(path.join(root, 'scripts/offline-electron'))).stdout.trim();
  const outcome = await probe(path.join(folder, 'electron'), '--no-sandbox', '--disable-gpu');
  expect(outcome).toMatchObject({ native: false, arch: process.arch });
  expect(outcome.stderr).not.toMatch(/GLib|sharp/i);
});
