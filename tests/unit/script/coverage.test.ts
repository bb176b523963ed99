import { describe, expect, test } from 'vitest';
import { type Extent, type Gap, lacking } from '../../../src-main/ports/coverage';
import type { Tree } from '../../../src-main/ports/device';
import { useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop, field, label } from '../../support/fake-device';
import { runOn } from '../../support/fake-run';

useSimulatedTime();

const trying = (...calls: string[]) =>
  calls.map((call) => `try { log(${call}) } catch (error) { log(error.code) }`).join('\n');

/** A window of five orders, whose readings `change` alters. */
function orders(change: (tree: Tree, extent: Extent) => Tree) {
  const desktop = new FakeDesktop({ title: 'Orders', widgets: [1, 2, 3, 4, 5].map((n) => button(`Order ${n}`)) });
  const device = desktop.device.bind(desktop);
  desktop.device = (home) => {
    const real = device(home);
    const read: typeof real.trees.read = async (...args) => change(await real.trees.read(...args), args[2]);
    return { ...real, trees: { ...real.trees, read } };
  };
  return desktop;
}

const cut = (tree: Tree, why: Gap['why']): Tree => ({
  ...tree,
  root: { ...tree.root!, children: tree.root!.children.slice(0, 2) },
  coverage: lacking(why),
});
const ABSENCES = [
  "exists('Order 9')",
  "findAll('Order').length",
  "waitFor('Order 9', { gone: true })",
  "find('Order 9')",
];

describe.each(['out-of-time', 'too-large'] as const)('a look that is %s', (why) => {
  test('reads on, and then answers for the whole', async () => {
    const desktop = orders((tree, extent) => (extent === 'everything' ? tree : cut(tree, why)));
    const script = trying(...ABSENCES, "exists('Order 5')", "find({ role: 'button', nth: -1 }).name");
    const { logs } = await runOn(desktop, { script });
    expect(logs).toEqual(['false', '5', 'true', 'not-found', 'true', 'Order 5']);
  });

  test('for good tells what is there, but no absence and no count', async () => {
    const script = trying(...ABSENCES, "exists('Order 1')");
    const { logs } = await runOn(
      orders((tree) => cut(tree, why)),
      { script },
    );
    expect(logs).toEqual([...ABSENCES.map(() => 'incomplete'), 'true']);
  });
});

test.each(['frozen', 'off'] as const)('a window whose tree is %s proves no absence', async (absent) => {
  const desktop = orders(() => ({ absent, omissions: [], coverage: lacking(absent === 'off' ? 'no-tree' : absent) }));
  const script = trying(...ABSENCES, "read({ window: 'Orders' })", "exists('Order 9', { showing: true })");
  const { logs } = await runOn(desktop, { script });
  expect(logs).toEqual([...Array(5).fill('incomplete'), absent === 'off' ? 'false' : 'incomplete']);
});

test('an application that is busy for a moment is waited for', async () => {
  let readings = 0;
  const frozen: Tree = { absent: 'frozen', omissions: [], coverage: lacking('frozen') };
  const desktop = orders((tree) => (++readings < 8 ? frozen : tree));
  expect((await runOn(desktop, { script: "log(exists('Order 5'), exists('Order 9'))" })).logs).toEqual(['true false']);
});

test('a check that could not look at everything is unknown', async () => {
  const script = { code: "click('Order 1')", check: "!exists('Order 5')" };
  const run = await runOn(
    orders((tree) => cut(tree, 'too-large')),
    { script },
  );
  expect(run.outcome).toBe('unverified');
  expect(run.summary).toContain('too large');
});

describe('data that holds a saved secret', () => {
  const secrets = { door: '12345' };
  const invoice = () => {
    const into = field('Reference');
    return { into, desktop: new FakeDesktop({ title: 'Invoice 12345', widgets: [label('INV-12345'), into] }) };
  };

  test('is computed with and entered as it is, and shown redacted', async () => {
    const { desktop, into } = invoice();
    const script = `const { name } = find('INV'); type(name, { into: 'Reference' });
      log(name, Number(name.slice(4)) + 1, windows()[0].title.length, exists('INV-12345'), exists('INV-{{secret:door}}'))`;
    const run = await runOn(desktop, { script, secrets });
    expect([into.value, ...run.logs]).toEqual(['INV-12345', 'INV-{{secret:door}} 12346 13 true true']);
    expect(JSON.stringify(run.record)).not.toContain('12345');
  });

  test('is not entered in its redacted form', async () => {
    const { desktop, into } = invoice();
    const script = trying("type('INV-{{secret:door}}', { into: 'Reference' })");
    expect([(await runOn(desktop, { script, secrets })).logs, into.value]).toEqual([['redacted'], '']);
  });

  test('shows no part of it where a message cuts it short', async () => {
    const desktop = new FakeDesktop({ title: 'Form', widgets: [button(`Go ${'x'.repeat(68)} correct-horse-staple`)] });
    const run = await runOn(desktop, { script: "click('Go away')", secrets: { bank: 'correct-horse-staple' } });
    expect(run.summary).toContain('x {{secret:bank}}…');
  });
});
