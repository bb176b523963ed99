import { expect, test } from 'vitest';
import { emptyFolder } from '../support/evaluation';
import { oscar } from '../support/oscar';

test.each([
  ['chess', 'There is no benchmark "chess"'],
  ['suite somewhere', 'takes no source'],
  ['gaia', 'gaia needs a source'],
  ['--shard 3/2', 'Give i/n'],
  ['--without eyes', 'Give any of marks, labels, patches'],
  ['--agent baseline --without marks', 'The baseline has no marks'],
  ['--device desktop', 'approves every step'],
  ['--tag none', 'There is no tag "none"'],
  ['--report', 'There is no evaluation in'],
  ['--compare nowhere', 'There is no evaluation in'],
  ['--group easy', 'There is no API key'],
])('oscar eval %s is refused', async (args, message) => {
  const ended = await oscar({ HOME: (await emptyFolder()).path }, ['eval', ...args.split(' ')]);
  expect(ended).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
