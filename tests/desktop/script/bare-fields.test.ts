import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../support/desktop';
import { json, useStage } from './stage';

const stage = useStage();
const NO_TREE = { NO_AT_BRIDGE: '1', AT_SPI_BUS_ADDRESS: 'unix:path=/nonexistent' };

/** One form without a tree, for the tests of a group. */
function useForm(toolkit: string) {
  const file = () => path.join(stage.desktop.home, `.${toolkit}.json`);
  const title = `Bare ${toolkit}`;
  let stop: () => void;
  beforeAll(async () => {
    const script = path.join(root, 'tests/fixtures/keyboard/bare.py');
    const child = stage.desktop.spawn('/usr/bin/python3', [script, file(), toolkit], NO_TREE);
    stop = () => child.kill();
    await stage.ready(title, { name: 'Customer' });
  });
  afterAll(() => stop());
  const held = () => JSON.parse(readFileSync(file(), 'utf8'));
  const inForm = (code: string) => `focus(${json(title)}); ${code}`;
  return {
    /** Runs a script that must change these fields and no other. Gives the results of its read-backs. */
    async changes(code: string, fields: object) {
      const before = held();
      const { checks } = await stage.run(inForm(code));
      await expect.poll(held).toEqual({ ...before, ...fields });
      return checks.slice(1);
    },
    async fails(code: string, fields: object = {}) {
      const before = held();
      const message = await stage.failure(inForm(code));
      await expect.poll(held).toEqual({ ...before, ...fields });
      return message;
    },
  };
}

describe.each(['tk', 'gtk', 'qt'])('without a tree, in %s', (toolkit) => {
  const form = useForm(toolkit);

  test('text for a label goes into its field, at the end, and is read back', async () => {
    const code = "type('Leeds', { into: 'Town' }); type('00', { into: 'Amount' }); type(' too', { into: 'Notes' })";
    const fields = { Town: 'Leeds', Amount: '7500', Notes: 'first line\nsecond line too' };
    expect(await form.changes(code, fields)).toEqual(['passed', 'passed', 'passed']);
  });

  test('replace leaves none of the old text, whether the new one is keyed, pasted or empty', async () => {
    const code = `
      type('250', { into: 'Amount', replace: true }); type('250', { replace: true });
      type('', { into: 'Town', replace: true }); type('one\\ntwo', { into: 'Notes', replace: true })`;
    const fields = { Amount: '250', Town: '', Notes: 'one\ntwo' };
    expect(await form.changes(code, fields)).toEqual(['passed', 'passed', 'passed', 'passed']);
  });

  if (toolkit !== 'tk') return;

  test('the label above a field in the second column is its own', async () => {
    await form.changes("type('Mill Lane', { into: 'Address', replace: true })", { Address: 'Mill Lane' });
  });

  test.each([
    ['Remarks', 'No field that takes text belongs to "Remarks"'],
    ['Archive', 'No field that takes text belongs to "Archive"'],
    ['Remove all', 'No field that takes text belongs to "Remove all"'],
    ['Number', 'would not take the keyboard'],
    ['Country', 'It did not change'],
  ])('no field changes and nothing is pressed for %s', async (into, message) => {
    expect(await form.fails(`type('lost', { into: ${json(into)} })`)).toContain(message);
  });

  test('a text that the field cuts short fails', async () => {
    const message = await form.fails("type('920145', { into: 'Postcode' })", { Postcode: '9201' });
    expect(message).toContain('It shows "9201"');
  });

  test('a right text that cannot be read is unknown', async () => {
    const fields = { Password: 'correct horse', Account: 'DE89 3704 0044 0532 0130 00 77', Customer: 'Привет' };
    const code = Object.entries(fields).map(([into, text]) => `type(${json(text)}, ${json({ into, replace: true })})`);
    expect(await form.changes(code.join('\n'), fields)).toEqual(['unknown', 'unknown', 'unknown']);
  });
});
