import type { ChildProcess } from 'node:child_process';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openChromium } from '../../support/desktop';
import { type Site, startSite } from './site';
import { json, useStage } from './stage';

const stage = useStage();
let site: Site;
let browser: ChildProcess;

beforeAll(async () => {
  site = await startSite();
  const { url, title } = site.serve('<h1>Start</h1>');
  browser = openChromium(stage.desktop, url, { size: '900,700' });
  await stage.ready(title, { role: 'heading', name: 'Start' });
});
afterAll(() => {
  browser.kill('SIGKILL');
  site.close();
});

/** The result of a check on a form whose message is `message`, after one record has been entered. */
async function judged(message: string, onSave: string, check: string) {
  const { url, title } = site.serve(
    `<input id="c" aria-label="Company"><button onclick="${onSave}">Store</button><div id="s">${message}</div>`,
  );
  await stage.run(`
    type(${json(url)}, { into: { role: 'textbox', name: 'address' }, replace: true });
    press('enter');
    waitFor({ role: 'document', name: ${json(title)} });`);
  const code = "type('Birch', { into: 'Company', replace: true }); click({ role: 'button', name: 'Store' })";
  const { events } = await stage.attempt(code, { script: { code, check } });
  return events.findLast((event) => event.type === 'verified')?.result;
}

const IN_PAGE = "read({ role: 'document' }).includes('Saved')";

test.each([
  ['a new element', "s.innerHTML = '<p>Saved</p>'", "exists('Saved')", 'passed'],
  ['a new element, in the text of the page', "s.innerHTML = '<p>Saved</p>'", IN_PAGE, 'passed'],
  ['a new page', 'location.reload()', "exists('Saved')", 'passed'],
  ['nothing, in the text of the page', '', IN_PAGE, 'unknown'],
])('a message that was there before, and is replaced by %s', async (_title, onSave, check, status) => {
  expect(await judged('<p>Saved</p>', onSave, check)).toMatchObject({ status });
});

test.each([
  ['<p>Not <strong>saved Birch</strong></p>', 'unknown'],
  ['Not <strong>saved Birch</strong>', 'unknown'],
  ['<p><strong>Saved Birch</strong> as record 7</p>', 'passed'],
  ['<div style=display:flex><div id=a>Menu<br>Home<br>Help</div><div id=b>Saved Birch<hr>More</div></div>', 'passed'],
  ['<div role=alert><h2>Done</h2><p>Saved Birch</p></div>', 'passed'],
])('words in markup are judged with their sentence: %s', async (html, status) => {
  expect(await judged('', `s.innerHTML = '${html}'`, "exists('Saved Birch')")).toMatchObject({ status });
});
