import { afterAll, describe, expect, test } from 'vitest';
import { Sandbox } from '../../../src-main/script/sandbox';
import { prepare } from '../../../src-main/script/sandbox/preflight';
import { useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop, type Widget } from '../../support/fake-device';
import { at, runOn, type Scenario } from '../../support/fake-run';

useSimulatedTime();

const run = (script: string, more: Scenario = {}) =>
  runOn(new FakeDesktop({ title: 'App', widgets: [button('A'), button('Delete')] }), { script, ...more });

describe('await and async are harmless', () => {
  const sandbox = new Sandbox();
  afterAll(() => sandbox.close());

  test.each([
    'await log(await 1)',
    'async function main() { await log(1) }\nmain()',
    'const f = async (x) => await x, g = async x => x; log(await f(await g(1)))',
    'each([1], (n) => { await log(n) })',
    'each([1], async function (n) { await log(n) })',
    'let n = 1\nawait (async () => log(n))()',
    'let n = 1;\nawait (async () => log(n))();',
    'let n = 1\nawait [n].map((m) => log(m))\nn++',
    'if (false)\n  await (log(0))\nlog(1)',
    'function f() { return await\n 1 }\nlog(f())',
    'log((await { n: 1 }).n)',
    'log(-await -1, ...await [])',
    'const o = { async f() { return 1 } }; log(await o.f())',
    'class K { static async f() { return 1 } g = async () => K.f() }\nlog(await new K().g())',
    'async function* g() { yield await 1 }\nfor await (const n of g()) log(n)',
    'log(+`${await 1}`) // await async',
    "log('await async'.length - 10)",
  ])('%j', async (script) => {
    const logged: unknown[] = [];
    const handle = async (name: string, args: unknown[]) => (name === 'log' && logged.push(...args), { value: {} });
    const ending = await sandbox.run(prepare(script, { readOnly: false }), null, handle, new AbortController().signal);
    expect([Object.keys(ending), logged]).toEqual([['value'], [1]]);
  });
});

describe('what is sure to break sends no input', () => {
  test.each([
    ["require('fs')", 'Line 2: require is not defined'],
    ['process.exit()', 'no Node'],
    ["fetch('x')", 'network'],
    ['setTimeout(() => {}, 1)', 'timers'],
    ["import('node:fs')", 'import() is not available'],
    ["import fs from 'node:fs'", 'import and export are not available'],
    ['(async () => {})().catch(log)', 'Line 2: No call gives a promise'],
    ["click('A'", 'in line 2'],
    [`log${'.a'.repeat(50_000)}`, 'nested too deeply'],
    [' '.repeat(200_000), 'longer than'],
  ])('case %#', async (rest, feedback) => {
    expect(await run(`click('A');\n${rest}`)).toMatchObject({
      received: [],
      summary: expect.stringContaining(feedback),
    });
  });
});

test('nothing of the host is there at run time either, and nothing lasts between scripts', async () => {
  const probe =
    "log(typeof process, typeof require, typeof host, typeof std, log.constructor('return typeof process')())";
  expect((await run(probe)).logs).toEqual([Array(5).fill('undefined').join(' ')]);
  const script = { code: "globalThis.left = 1; click('A')", check: "exists('Done') && !globalThis.left" };
  const widgets: Widget[] = [button('A', () => widgets.push(button('Done')))];
  expect((await runOn(new FakeDesktop({ title: 'App', widgets }), { script })).outcome).toBe('verified');
});

test.each([
  ['a growing list', 'const all = []; for (;;) all.push(new Uint8Array(1e7))', /512 MiB/],
  ['a doubling string', "let s = 'x'; for (;;) s += s", /too long|512 MiB/],
  ['recursion', 'const f = () => f() + 1; f()', /stack overflow|recursion/],
  ['recursion in native code', "JSON.parse('['.repeat(1e6))", /stack overflow|recursion/],
  ['a huge value', "log('x'.repeat(5e6))", /4 million characters/],
  ['endless logging', "for (;;) try { log('x'.repeat(1e5)) } catch {}", /logged too much/],
  ['endless waiting', 'for (;;) try { wait(2000) } catch {}', /without sending any input/],
])('%s ends the script with its cause', async (_title, script, feedback) => {
  const ended = await run(`${script}; click('A')`);
  expect(ended).toMatchObject({ outcome: 'script-failed', received: [], summary: expect.stringMatching(feedback) });
});

test.each([
  ['its own error', '\n\nnull.x', 'Line 3: TypeError'],
  ['a call', "await log(\n1)\nfunction f() {\n  click('Nothing')\n}\nf()", 'Line 4: Nothing fits'],
  ['an item', "each(['x'], () => {\n  press('no such key')\n})", 'Line 2: Item "x"'],
  ['a wrong argument', "#!/usr/bin/env oscar\r\nclick('A', { buton: 1 })", 'Line 2: In argument 2'],
])('the line of %s is told', async (_title, script, feedback) => {
  expect((await run(script)).summary).toContain(feedback);
});

test('a step knows its line', async () => {
  expect((await run("log(1)\nawait click('A')")).all('step.started')).toMatchObject([{ step: { line: 2 } }]);
});

test('a script can catch a missing element, but neither a stop nor a decline', async () => {
  const catching = (code: string) => `try { ${code} } catch { log('caught') } finally { click('A') }`;
  expect(await run(catching("click('Nothing')"))).toMatchObject({ logs: ['caught'], received: ['click A'] });
  const nothing = { logs: [], received: [] };
  expect(await run(catching("click('Delete')"), { approver: 'nobody' })).toMatchObject({
    outcome: 'declined',
    ...nothing,
  });
  const onEvent = at('step.started', 1, (send) => send({ type: 'stop' }));
  expect(await run(catching("click('A')"), { onEvent })).toMatchObject({ outcome: 'stopped', ...nothing });
});

test('a stop ends a script that only computes', async () => {
  const onEvent = at('script.log', 1, (send) => setImmediate(() => send({ type: 'stop' })));
  expect((await run('log(1); for (;;) {}', { onEvent })).outcome).toBe('stopped');
});
