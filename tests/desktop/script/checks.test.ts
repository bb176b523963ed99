import { expect, test } from 'vitest';
import { useBrowser } from './browser';
import { useStage } from './stage';

const stage = useStage();
const { show } = useBrowser(stage, 'chromium');

/** The result of a check on a form whose message is `message`, after one record has been entered. */
async function judged(message: string, onSave: string, check: string) {
  await show(
    `<input id="c" aria-label="Company"><button onclick="${onSave}">Store</button><div id="s">${message}</div>`,
  );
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
