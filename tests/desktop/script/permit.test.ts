import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openChromium } from '../../support/desktop';
import { startModelServer } from '../../support/model-server';
import { plan, runTask, verdict } from '../../support/oscar';
import type { Entries } from '../../support/permits';
import { openFirefox } from '../../support/toolkits';
import { useStage } from './stage';

const stage = useStage();

/** Nobody can be asked, so a single question would end the run. */
async function unasked(permit: Entries, code: string) {
  const server = await startModelServer(
    [plan({ goal: 'Work', done_when: 'It is done.', code }), verdict('passed', 'Done.')],
    { permit },
  );
  onTestFinished(() => server.close());
  const { ending, of, story } = await runTask(stage.desktop, server, 'Do the work.', '--mode', 'auto');
  expect(ending.outcome, `${ending.summary}\n${story}`).toBe('verified');
  return of('script.log').map(({ text }) => text);
}

describe.each(['chromium', 'firefox'])('a site that may only be read, in %s', (name) => {
  const visits: string[] = [];
  const site = createServer(({ url = '' }, response) => {
    visits.push(url);
    response.setHeader('content-type', 'text/html').end(`<!doctype html><html lang="en"><title>Harbour ${url}</title>
      <h1>Harbour page ${url}</h1> <a href="/transfers">Transfer history</a> <a href="/tides" target="_blank">Tides</a>
      <form action="/search"><input type="search" name="q" aria-label="Ships"><button>Go</button></form>
      <select aria-label="Sort by" onchange="fetch('/sort/' + this.value)"><option>Name<option>Date</select>
      <details><summary>Timetable</summary>Leaves at nine</details>`);
  });
  let browser: ChildProcess;
  let origin: string;
  beforeAll(async () => {
    await once(site.listen(0, '127.0.0.1'), 'listening');
    origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
    browser =
      name === 'firefox'
        ? openFirefox(stage.desktop, origin)
        : openChromium(stage.desktop, origin, { size: '900,700' });
    await stage.ready('Harbour', { role: 'heading', name: 'Harbour page' });
  });
  afterAll(() => {
    browser.kill('SIGKILL');
    site.close().closeAllConnections();
  });

  test('is searched, sorted and leafed through with no question', async () => {
    const logs = await unasked(
      { read: [origin] },
      `click('Transfer history');
      waitFor({ role: 'heading', name: 'Harbour page /transfers' });
      choose('Sort by', 'Date');
      click('Timetable');
      log(find('Leaves at nine').name);
      type('ferry', { into: 'Ships' });
      press('enter');
      waitFor({ role: 'heading', name: 'Harbour page /search' });
      press('ctrl+l');
      type('${origin}/typed', { replace: true });
      press('enter');
      waitFor({ role: 'heading', name: 'Harbour page /typed' });
      click('Tides');
      waitFor({ role: 'heading', name: 'Harbour page /tides' });
      click({ role: 'tab', name: 'Harbour /typed' });
      waitFor({ role: 'heading', name: 'Harbour page /typed' });
      press('ctrl+f');
      type('ferry', { into: { role: 'textbox', name: 'Find' } });
      press('escape');
      log(read({ role: 'document' }));`,
    );
    expect(logs).toEqual([expect.stringContaining('Leaves at nine'), expect.stringContaining('Harbour page /typed')]);
    expect(visits).toEqual(expect.arrayContaining(['/transfers', '/sort/Date', '/search?q=ferry', '/typed', '/tides']));
  });
});

test('a named file is opened, copied from and saved into a permitted folder with no question', async () => {
  const home = stage.desktop.env.HOME!;
  for (const folder of ['Out', 'Kept']) await mkdir(path.join(home, folder));
  await writeFile(path.join(home, 'Kept/notes.txt'), '');
  await writeFile(path.join(home, 'minutes.txt'), 'Agreed');
  await unasked(
    { read: ['minutes.txt'], change: ['Mousepad', '~/Out', '~/Kept'] },
    `open('~/minutes.txt', { with: 'Mousepad' });
    press('ctrl+a');
    press('ctrl+c');
    press('ctrl+n');
    waitFor({ window: 'Untitled' });
    press('ctrl+v');
    menu('File', 'Save As');
    type('${home}/Out/copy.txt', { into: { role: 'textbox', name: 'Name' }, replace: true });
    press('enter');
    waitFor({ window: 'copy.txt' });
    menu('File', 'Save As');
    waitFor({ role: 'button', name: 'Cancel' });
    press('alt+home');
    click({ role: 'cell', name: 'Kept' }, { count: 2 });
    waitFor({ role: 'cell', name: 'notes.txt' });
    click({ role: 'button', name: 'Save' });
    waitFor({ window: 'Kept/copy.txt' });`,
  );
  for (const folder of ['Out', 'Kept'])
    expect(await readFile(path.join(home, folder, 'copy.txt'), 'utf8')).toBe('Agreed');
});

test('a named file is typed or clicked into Chromium’s chooser, which has no tree, with no question', async () => {
  const home = stage.desktop.env.HOME!;
  await mkdir(path.join(home, 'Outbox'));
  for (const name of ['offer', 'terms']) await writeFile(path.join(home, `Outbox/${name}.txt`), name);
  const received: string[] = [];
  const site = createServer(({ url = '' }, response) => {
    if (url.startsWith('/got')) received.push(url);
    response.setHeader('content-type', 'text/html').end(`<!doctype html><title>Desk</title>
      <input type="file" aria-label="Attachment" onchange="files[0].text().then((text) => fetch('/got/' + text))">`);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
  const browser = openChromium(stage.desktop, origin, { size: '900,700' });
  onTestFinished(() => {
    browser.kill('SIGKILL');
    site.close().closeAllConnections();
  });
  await stage.ready('Desk', { role: 'button', name: 'Attachment' });
  await unasked(
    { read: ['~/Outbox'], change: [origin] },
    `function attach(name, pick) {
      click({ role: 'button', name: 'Attachment' });
      waitFor({ window: 'Open File' });
      pick();
      click({ name: 'Open', near: 'Cancel' });
      waitFor({ role: 'button', name });
    }
    attach('terms.txt', () => { press('alt+home'); click('Outbox', { count: 2 }); click('terms.txt'); });
    attach('offer.txt', () => type('${home}/Outbox/offer.txt'));`,
  );
  await expect.poll(() => received).toEqual(['/got/terms', '/got/offer']);
});
