import { expect, onTestFinished, test } from 'vitest';
import { startDesktop } from '../support/desktop';
import { call, cutStream, rehearsal, say, stall, startModelServer, webPage } from '../support/model-server';
import { behindTls, startProxy } from '../support/network';
import { launchOverlay } from '../support/overlay';

test("behind the system's proxy, a person with a key of several workspaces reaches the model", async () => {
  const held = stall(say('Never'));
  const moved = { ...webPage(307), headers: { location: 'http://other.test/', 'set-cookie': 'seen=1' } };
  const script = [...rehearsal(), moved, ...rehearsal(), cutStream(say('Half')), call('answer', { text: 'Hi.' }), held];
  const server = await startModelServer(script, { workspaces: ['wrkspc_a', 'wrkspc_b'], permit: {} });
  onTestFinished(() => server.close());
  const tls = await behindTls(server.url);
  const proxy = await startProxy({ 'model.test:80': server.url, 'model.test:443': tls.url });
  const desktop = await startDesktop({ screen: '1280x720' });
  onTestFinished(() => desktop.stop());
  // Chromium takes this variable for the system's setting, and OSCAR itself does not read it.
  const env = { all_proxy: `http://${proxy.host}`, NODE_EXTRA_CA_CERTS: tls.authority };
  const overlay = await launchOverlay(desktop, { env });
  onTestFinished(() => overlay.quit());
  const { page } = overlay;
  const enter = async (label: string, text: string) => {
    await page.getByLabel(label).fill(text);
    await page.getByLabel(label).press('Enter');
  };
  const tested = async (words: RegExp) => {
    await overlay.button('Test the connection').click();
    await expect.poll(() => page.locator('.test-result').innerText()).toMatch(words);
  };

  await overlay.summon();
  await page.getByLabel('API key').fill(server.apiKey);
  await enter('Address', 'https://model.test');
  proxy.demand('ada:secret');
  await tested(/^Failed:[^]*proxy wants a user name and password/);
  proxy.demand(undefined);
  await tested(/^Failed:[^]*not tied to one workspace/);
  await enter('Workspace ID', 'wrkspc_b');
  await tested(/^OK:/);

  await enter('Address', 'http://model.test');
  await expect.poll(() => page.getByLabel('Workspace ID').inputValue()).toBe('');
  await enter('Workspace ID', 'wrkspc_a');
  await tested(/^Failed:[^]*redirects elsewhere/);
  await tested(/^OK:/);

  await overlay.button('Get started').click();
  await overlay.button('In memory, until I quit').click();
  await page.locator('[data-surface=bar]').waitFor();
  await overlay.instruct('Hello');
  await overlay.says('Answered');
  await overlay.instruct('Again');
  await held.reached;
  await overlay.press('ctrl+shift+BackSpace');
  await held.dropped;
  expect(proxy.asked).not.toContain('other.test:80');
  expect(server.requests.flatMap(({ headers }) => headers.cookie ?? headers.origin ?? [])).toEqual([]);
});
