import { expect, onTestFinished, test } from 'vitest';
import { CHAT_MODEL, type ChatRequest, startChatServer } from '../support/chat-server';
import { openChromium, startDesktop } from '../support/desktop';
import { oscar, plan, verdict } from '../support/oscar';
import { startPortal } from '../support/portal';

test('a local text model with no key fills in a form from the labels alone', async () => {
  const desktop = await startDesktop();
  onTestFinished(() => desktop.stop());
  const portal = await startPortal();
  onTestFinished(() => portal.close());
  openChromium(desktop, portal.url);
  await oscar(desktop.env, ['exec', '-'], "waitFor({ role: 'button', name: 'Save' }, { timeout: 90000 })");

  const planner = ({ latestText }: ChatRequest) => {
    const idOf = (label: string) => new RegExp(`\\[(\\d+)\\] ${label}`).exec(latestText)?.[1];
    return plan({
      goal: 'Add Ada',
      done_when: 'She is saved.',
      code: `type('Ada', { into: ${idOf('textbox "Name"')} });\nclick(${idOf('button "Save"')});\nwaitFor('Saved Ada', { timeout: 60000 });`,
      check: "exists('Saved Ada')",
    });
  };
  const verifier = ({ latestText }: ChatRequest) =>
    verdict(/The screen now:[^]*Saved Ada/.test(latestText) ? 'passed' : 'failed', 'Ada is saved.');
  const server = await startChatServer([planner, verifier], { maxImages: 0, maxTokens: 8000 });
  const env = {
    ...desktop.env,
    OSCAR_PROVIDER: 'openai',
    OSCAR_BASE_URL: server.url,
    OSCAR_MODEL: CHAT_MODEL,
    OSCAR_PICTURES: 'none',
    OPENAI_API_KEY: 'made-up-for-another-program',
  };

  const { status, stderr } = await oscar(env, ['run', 'Add Ada as a customer', '--yes']);
  expect(status, stderr).toBe(0);
  expect(portal.records).toMatchObject([{ name: 'Ada' }]);
  expect(server.refusals).toEqual([]);
  for (const { allText } of server.requests) expect(allText).not.toMatch(/picture|screenshot/i);
  for (const output of [stderr, (await oscar(env, ['runs', 'Ada'])).stdout])
    expect(output).toMatch(/^[^$]*cost unknown[^$]*$/);
});
