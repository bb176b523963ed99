import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import type { TreeNode } from '../../../src-main/ports/device';
import { openChromium } from '../../support/desktop';
import { openFirefox } from '../../support/toolkits';
import { eventually, lookAt, nodesOf, useDesktop } from '../../support/trees';

const stage = useDesktop();

const BODY = `
  <form><input aria-label="Bare"><button type="button">Help</button><button>One</button><button>Other</button></form>
  <form aria-label="Named"><input aria-label="Typed" type="search"><input type="submit" value="Two"></form>
  <form role="search"><input aria-label="Inside"><button>Three</button></form>
  <div role="search" aria-label="Area"><input aria-label="Claimed" role="searchbox"></div>
  <nav><input aria-label="Listed" type="search" list="choices"><datalist id="choices"><option>A</datalist></nav>
  <input aria-label="Search">`;

test.each(['chromium', 'firefox'])('%s shows forms, their default buttons and what is for searching', async (name) => {
  const title = `Forms in ${name}`;
  const file = path.join(stage.desktop.home, `${name}.html`);
  writeFileSync(file, `<!doctype html><meta charset="utf-8"><title>${title}</title>${BODY}`);
  const browser = (name === 'firefox' ? openFirefox : openChromium)(stage.desktop, pathToFileURL(file).href);
  onTestFinished(() => void browser.kill('SIGKILL'));
  const look = lookAt(stage, title);

  // The first reading that holds the page has to be right, as a step may be judged by it.
  const nodes = await eventually(async () => {
    const page = nodesOf(nodesOf((await look.read()).root).find(({ role }) => role === 'document'));
    expect(page.map((node) => node.name)).toEqual(expect.arrayContaining(['Bare', 'Search']));
    return page;
  });
  const label = (node: TreeNode) => `${node.role} ${node.name}`.trim();
  const having = (state: 'default' | 'search') => nodes.filter(({ states }) => states.includes(state)).map(label);
  const inForms = nodes.filter(({ role }) => role === 'form').map((form) => nodesOf(form).slice(1));
  expect(inForms.map((inside) => inside.map((node) => node.name).filter(Boolean))).toEqual([
    ['Bare', 'Help', 'One', 'Other'],
    ['Typed', 'Two'],
    ['Inside', 'Three'],
  ]);
  expect(having('default')).toEqual(['button One', 'button Two', 'button Three']);
  expect(having('search')).toEqual(['textbox Typed', 'form', 'group Area', 'textbox Claimed', 'combobox Listed']);
});
