import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../support/desktop';

const built = path.join(root, 'out/main');
const entries = readdirSync(built).filter((name) => name.endsWith('.js'));

/** The source files in an entry and in all that it imports, at once or on demand. The build names each in a comment. */
function sourcesOf(entry: string): string[] {
  const files = new Set([path.join(built, entry)]);
  const sources: string[] = [];
  for (const file of files) {
    const code = readFileSync(file, 'utf8');
    for (const [, source] of code.matchAll(/^\/\/ Source: (\S+)/gm)) sources.push(source!);
    for (const [, imported] of code.matchAll(/["'](\.\.?\/[^"']+\.js)["']/g)) {
      const next = path.resolve(path.dirname(file), imported!);
      if (existsSync(next)) files.add(next);
    }
  }
  return sources;
}

const isEvaluation = (source: string) => source.startsWith('src-main/evaluation/');

test('evaluation is an entry of its own', () => {
  expect(sourcesOf('evaluation.js')).toContain('src-main/evaluation/runner.ts');
});

test.each(['electron.js', 'cli.js', 'library.js'])('%s reaches the drivers, which it loads on demand', (entry) => {
  expect(sourcesOf(entry)).toContain('src-main/devices/android/index.ts');
});

test.each(entries.filter((entry) => entry !== 'evaluation.js'))('%s holds nothing of evaluation', (entry) => {
  expect(sourcesOf(entry).filter(isEvaluation)).toEqual([]);
});
