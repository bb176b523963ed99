import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { execWord, literalPattern, shellWord } from '../../src-shared/escaping';

const PRINTABLE = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
const TEXTS = ['', PRINTABLE, "it's $HOME", 'two\nlines', 'C:\\北京 (2)\\'];

test.each(TEXTS)('%j is one word to a real shell', (text) => {
  expect(execFileSync('sh', ['-c', `printf '[%s]' ${shellWord(text)} end`]).toString()).toBe(`[${text}][end]`);
});

test.each(['', 'u'])('a literal pattern matches only its text, under the flags %j', (flags) => {
  for (const text of TEXTS) expect(new RegExp(literalPattern(text), flags).exec(text)?.[0]).toBe(text);
  expect('abc').not.toMatch(new RegExp(literalPattern('a.c'), flags));
});

test('a word of an Exec line is escaped twice, and holds no field code or line break', () => {
  expect(execWord('a "b" $c\\d 100%f\n')).toBe(String.raw`"a \\"b\\" \\$c\\\\d 100%%f\n"`);
});
