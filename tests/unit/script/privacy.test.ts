import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { Redactor } from '../../../src-main/screen/redactor';
import { useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop, type FakeWindow, field, label } from '../../support/fake-device';
import { plan, tool } from '../../support/fake-model';
import { runOn, type Scenario } from '../../support/fake-run';

useSimulatedTime();

/** A script that logs, for each expression, its value or the code of its failure. */
const trying = (...calls: string[]) =>
  calls.map((call) => `try { log(${call}) } catch (error) { log(error.code) }`).join('\n');

describe('a blocked application', () => {
  const windows = (): FakeWindow[] => [
    { title: 'Notes', widgets: [button('New')] },
    { title: 'Bank entry', app: 'helper', kind: 'dialog', owner: 'Bank logins', widgets: [button('Reveal')] },
    { title: 'Bank details', app: 'helper', kind: 'dialog', owner: 'Bank entry', widgets: [button('Reveal')] },
    { title: 'Bank logins', app: 'KeePassXC', widgets: [button('Reveal')] },
  ];

  test('is not driven, even when everything is approved', async () => {
    const script = trying(
      "press('enter')",
      "type('x')",
      "menu('File')",
      ...[309, 609, 909].map((x) => `click({ x: ${x}, y: 9 })`),
      "drag('New', { x: 909, y: 9 })",
      "launch('KeePassXC')",
      "focus('keepass')",
      "focus('Bank')",
      "click('Reveal')",
      "read({ window: 'Bank' })",
    );
    const run = await runOn(new FakeDesktop(...windows()), { script, approver: 'yes' });
    expect(run).toMatchObject({ received: [], logs: [...Array(9).fill('blocked'), ...Array(3).fill('not-found')] });
  });

  test('is neither listed nor pictured', async () => {
    const desktop = new FakeDesktop(...windows());
    const code = "log(windows(), findAll({ role: 'button' })); focus('Nothing')";
    const run = await runOn(desktop, { planner: [tool('zoom', { region: [900, 0, 1200, 99] }), plan({ code })] });
    expect(run.told[2]).toContain('Notes');
    expect(JSON.stringify([run.events, run.told])).not.toMatch(/Bank|Reveal|KeePass/);
    expect(run.pictures.length).toBeGreaterThan(1);
    for (const { masks } of run.pictures)
      expect(masks).toEqual(expect.arrayContaining([300, 600, 900].map((x) => ({ x, y: 0, width: 300, height: 800 }))));
  });
});

describe('secrets', () => {
  const secret = 'c0rrect  "horse" & staple';
  const key = 'sk-made-up-0123456789';

  test('are typed, and reach no event, record, model or picture, however the screen echoes them', async () => {
    const [plain, locked] = [field('Plain'), { ...field('Locked'), value: key, isDeaf: true }];
    const echo = button('Echo', () =>
      desktop.open({ title: `?q=${encodeURIComponent(secret)}`, widgets: [label(`Wrong: ${secret}`)] }),
    );
    const window = { title: 'Login', widgets: [plain, locked, echo] };
    const desktop = new FakeDesktop(window);
    const code = `type(secret('bank'), { into: 'Plain' }); click('Echo');
      log(secret('bank'), read('Plain').split('').join(''), [...read('Plain')].reverse().join(''), windows(), find('Wrong'));
      type(secret('bank'), { into: 'Locked' })`;
    const instruction = `Log in with ${secret}`;
    const run = await runOn(desktop, {
      instruction,
      planner: [plan({ code }), tool('finish')],
      secrets: { bank: secret },
      key,
      answers: [],
    });
    expect(plain.value).toBe(secret);
    expect(run.requests[0]).toMatchObject({
      risk: { kind: 'password' },
      step: { action: { text: '{{secret:bank}}' } },
    });
    expect(run.model.by('verifier')).not.toEqual([]);
    expect(JSON.stringify([run.events, run.record, run.model.asked])).not.toMatch(/c0rrect|staple|elpats|0123456789/);
    expect(run.pictures.at(-1)?.masks).toContainEqual(desktop.boundsOf(window, plain));
  });

  describe('in a text that a script reads', () => {
    const secrets = { bank: 'correct-horse', door: '4711' };
    const reversing = (target: string) => `log([...read(${target})].reverse().join(''))`;
    const run = (shown: string, scenario: Scenario) =>
      runOn(
        new FakeDesktop({ title: 'Notes', widgets: [{ ...field('Note'), value: shown }, label(`Hint ${shown}`)] }),
        {
          secrets,
          approver: 'nobody',
          ...scenario,
        },
      );

    test.each([
      ['xcorrect-horsex', reversing("'Note'")],
      ['code: 4711.', reversing("'Note'")],
      ['correct-horse', "log(findAll({ role: 'textbox' })[0].value.toUpperCase())"],
      ['correct-horse', "log(exists('Hint corr'))"],
    ])("%j reaches a model's script only if the user allows it: %s", async (shown, code) => {
      const refused = await run(shown, { planner: [plan({ code })] });
      expect(refused).toMatchObject({ outcome: 'declined', logs: [] });
      expect(refused.summary).toContain('risky (secret)');
    });

    test('is asked about once, and then given as it is', async () => {
      const planner = [plan({ code: `${reversing("'Note'")}; ${reversing("'Note'")}` })];
      const allowed = await run('4711', { planner, approver: 'person', answers: [] });
      expect(allowed.logs).toEqual(['1174', '1174']);
      expect(allowed.requests.filter(({ kind }) => kind === 'step')).toHaveLength(1);
    });

    test("is not asked about in the user's own script, nor where a short one is part of a number", async () => {
      expect((await run('4711', { script: reversing("'Note'") })).logs).toEqual(['1174']);
      expect((await run('INV-4711', { planner: [plan({ code: reversing("'Note'") })] })).logs).toEqual(['1174-VNI']);
    });
  });

  test('are not typed for a placeholder that a script made up, and the key is none of them', async () => {
    const desktop = new FakeDesktop({ title: 'Form', widgets: [field('Plain')] });
    const script = trying("secret('api-key')", "secret('@api-key')", "type('{{secret:bank}}', { into: 'Plain' })");
    const run = await runOn(desktop, { script, secrets: { bank: secret }, key });
    expect(run.logs.slice(0, 2)).toEqual(['unknown-secret', 'unknown-secret']);
    expect(run.received.at(-1)).toBe('type Plain: {{secret:bank}}');
  });

  test('that are common words spoil neither a placeholder nor an event', () => {
    const redactor = new Redactor(Object.entries({ one: 'secret', two: 'state' }));
    expect(redactor.text(redactor.text('a secret'))).toBe('a {{secret:one}}');
    expect(redactor.data({ type: 'state', text: 'state' })).toEqual({ type: 'state', text: '{{secret:two}}' });
  });
});

describe('files', async () => {
  const home = await mkdtemp(path.join(tmpdir(), 'oscar-files-'));
  afterAll(() => rm(home, { recursive: true }));
  await mkdir(path.join(home, '.hidden'));
  for (const name of ['.hidden/key', 'rows.csv', 'diary.txt', 'work'])
    await writeFile(path.join(home, name), `in ${name}`);
  await symlink('.hidden', path.join(home, 'folder-link'));
  await symlink('.hidden/key', path.join(home, 'link.txt'));
  const run = (scenario: Scenario) =>
    runOn(new FakeDesktop(), { home, approver: 'nobody', permit: 'none', ...scenario });
  const reading = (name: string) => plan({ code: `log(files.read('${name}'))` });

  test('hidden ones are out of reach, also through links and when everything is approved', async () => {
    const paths = ['~/.hidden/key', 'x/../.hidden/key', 'link.txt', 'folder-link/key', 'folder-link/missing'];
    const calls = [
      ...paths.flatMap((one) => [`files.read('${one}')`, `files.stat('${one}')`]),
      "files.list('folder-link')",
    ];
    const { logs } = await run({
      script: trying(...calls, "files.list('~').map(({ name }) => name)"),
      approver: 'yes',
    });
    expect(logs).toEqual([...calls.map(() => 'hidden-file'), '["diary.txt","rows.csv","work"]']);
  });

  test('a named or attached one is read without asking', async () => {
    expect((await run({ instruction: '请看rows.csv。', planner: [reading('rows.csv')] })).logs).toEqual([
      'in rows.csv',
    ]);
    const attachments = [path.join(home, '.hidden/key')];
    expect((await run({ attachments, planner: [reading('.hidden/key')] })).logs).toEqual(['in .hidden/key']);
  });

  test.each([
    ['diary.txt', 'Open my-diary.txt or diary.txt.bak'],
    ['work', 'Do the work'],
  ])('%s is not named by %j, so it asks first', async (name, instruction) => {
    expect(await run({ instruction, planner: [reading(name)] })).toMatchObject({ outcome: 'declined', logs: [] });
  });

  test("the planner's own question does not name it", async () => {
    const planner = [tool('ask_user', { question: 'May I read diary.txt?' }), reading('diary.txt')];
    const ended = await run({
      planner,
      approver: 'person',
      answers: [{ kind: 'reply', text: 'No.' }, { kind: 'skip' }],
    });
    expect(ended).toMatchObject({ logs: [], requests: [{}, { risk: { kind: 'file' } }] });
  });

  test('an approved one is asked about once', async () => {
    const planner = [plan({ code: "log(files.read('diary.txt'))", check: "files.read('diary.txt')" })];
    expect(await run({ planner, approver: 'person', answers: [] })).toMatchObject({
      logs: ['in diary.txt'],
      kinds: ['step'],
    });
  });
});
