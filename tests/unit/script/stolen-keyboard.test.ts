import { expect, test } from 'vitest';
import { FakeDesktop, field } from '../../support/fake-device';
import { runOn } from '../../support/fake-run';

test.each([
  ['another window of the same program', { app: 'Shop' }],
  ['a dialog of its own', { app: 'Shop', kind: 'dialog' as const, owner: 'Order' }],
  ['another program', { app: 'Chat' }],
])('when %s takes the keyboard after select-all, it gets no text', async (_, thief) => {
  const [amount, reply] = [{ ...field('Amount'), value: '75' }, field('Reply')];
  const desktop = new FakeDesktop({ title: 'Order', app: 'Shop', widgets: [amount], focused: amount });
  desktop.onInput = (input) => {
    if (input === 'press ctrl+a') desktop.open({ title: 'Message', widgets: [reply], focused: reply, ...thief });
  };
  const ending = await runOn(desktop, { script: "type('250', { replace: true })", mode: 'auto' });
  expect(ending).toMatchObject({ outcome: 'script-failed', summary: expect.stringContaining('"Message"') });
  expect(desktop.received).toEqual(['press ctrl+a']);
});
