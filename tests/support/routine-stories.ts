import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect } from 'vitest';
import type { Routine } from '../../src-shared/routines';
import { type Desktop, openChromium, startDesktop } from './desktop';
import { type Script, startModelServer } from './model-server';
import { modelEnv, oscar, patch, plan, runTask, verdict } from './oscar';
import { startPortal } from './portal';

type Values = Record<string, string>;

/** A piece of work as a planner would do it once, and as its routine is then asked to. */
export interface Story {
  name: string;
  values(round: number): Values;
  /** Sets up a fresh desktop. `received` is what the application has really got, and should equal `expected`. */
  stage(desktop: Desktop, values: Values, round: number): Promise<{ received(): Promise<unknown> }>;
  expected(values: Values): unknown;
  instruction(values: Values): string;
  script(values: Values, desktop: Desktop): Script;
}

const SCREENS = ['1280x720', '1600x900', '1024x768', '2560x1440', '1366x768'];
const WORDS = ['Müller & Söhne', "O'Neil", '北京商店', 'Привет', 'A+B (2)', 'Zoë'];
const word = (round: number) => `${WORDS[round % WORDS.length]} ${round}`;
const js = JSON.stringify;
const done = verdict('passed', 'It is there.');

const note: Story = {
  name: 'Mousepad',
  values: (round) => ({ text: `Call ${word(round)} back`, file: `note-${round}.txt` }),
  stage: async ({ home }, { file }) => ({ received: () => readFile(path.join(home, file!), 'utf8') }),
  expected: ({ text }) => text,
  instruction: ({ text, file }) => `Write "${text}" and save it as ${file}`,
  script({ text, file }, { home }) {
    const target = js(path.join(home, file!));
    return [
      plan(
        {
          goal: 'Write the note',
          done_when: 'The editor holds it',
          code: `launch('Mousepad'); type(${js(text)}, { into: { role: 'textbox' } });`,
          check: "read({ role: 'textbox', window: 'Mousepad' }).includes('back')",
        },
        {
          goal: `Save it as ${file}`,
          done_when: 'The file is new',
          code: `menu('File', 'Save As');
            type(${target}, { into: { role: 'textbox', name: 'Name' }, replace: true });
            click({ role: 'button', name: 'Save' });`,
          before: `files.stat(${target})?.modified ?? 0`,
          check: `files.stat(${target})?.modified > before && files.read(${target}) === ${js(text)}`,
        },
      ),
      done,
    ];
  },
};

/** A routine keeps its site's origin, so every round needs the same one. */
let onePortal: ReturnType<typeof startPortal> | undefined;

const customer: Story = {
  name: 'Chromium',
  values: (round) => ({
    name: word(round),
    email: `office${round}@example.test`,
    country: ['Germany', 'Japan', 'France'][round % 3]!,
  }),
  async stage(desktop, _values, round) {
    const portal = await (onePortal ??= startPortal());
    portal.records.length = 0;
    const place = { size: `${900 - round * 10},600`, position: `${round * 6},${round * 4}` };
    openChromium(desktop, portal.url, place);
    const waited = await oscar(
      desktop.env,
      ['exec', '-'],
      "waitFor({ role: 'button', name: 'Save' }, { timeout: 90000 })",
    );
    expect(waited).toMatchObject({ status: 0 });
    return { received: async () => portal.records };
  },
  expected: (values) => [{ ...values, newsletter: true }],
  instruction: ({ name, email, country }) => `Add ${name} of ${country}, ${email}, with the newsletter`,
  script: ({ name, email, country }) => [
    ({ latestText }) => {
      const mark = (what: string) => new RegExp(`\\[(\\d+)\\] ${what}`).exec(latestText)![1];
      const place = (what: string) => new RegExp(`${what}.* @(\\d+,\\d+)`).exec(latestText)![1];
      return plan({
        goal: `Add ${name}`,
        done_when: 'The page confirms it',
        code: `type(${js(name)}, { into: ${mark('textbox "Name"')} });
          type(${js(email)}, { into: ${mark('textbox "Email"')} });
          choose(${mark('combobox "Country"')}, ${js(country)});
          click(${mark('checkbox "Newsletter"')});
          click(at(${place('button "Save"')}));`,
        check: `exists({ name: ${js(`Saved ${name}`)} })`,
      });
    },
    done,
  ],
};

const scan: Story = {
  name: 'Thunar',
  values: (round) => ({ file: `scan${round}.txt`, newName: `lease-${2000 + round}.txt` }),
  async stage({ home }, { file }) {
    const inbox = path.join(home, 'Inbox');
    await mkdir(inbox);
    for (const name of ['other.txt', file!]) await writeFile(path.join(inbox, name), name);
    const held = async (name: string) => [name, await readFile(path.join(inbox, name), 'utf8')];
    return { received: async () => Object.fromEntries(await Promise.all((await readdir(inbox)).map(held))) };
  },
  expected: ({ file, newName }) => ({ 'other.txt': 'other.txt', [newName!]: file }),
  instruction: ({ file, newName }) => `In my inbox, rename ${file} to ${newName}`,
  script({ file, newName }) {
    const work = {
      goal: 'Rename the scan',
      done_when: 'It has its new name',
      check: `files.stat('~/Inbox/${newName}')`,
    };
    return [
      plan({
        ...work,
        code: `open('~/Inbox', { with: 'Thunar' });
          press('ctrl+2');
          click({ name: '${file}' });
          menu('File', 'Create Folder');
          find({ role: 'button', name: 'Cancel' });
          find({ role: 'button', name: 'Rename' }, { timeout: 0 });`,
      }),
      patch('That was the wrong dialog.', {
        ...work,
        code: `click({ role: 'button', name: 'Cancel' });
          waitFor({ window: 'Create New Folder' }, { gone: true });
          press('f2');
          type('${newName}', { into: { role: 'textbox', window: 'Rename' }, replace: true });
          press('enter');`,
      }),
      done,
    ];
  },
};

export const STORIES = [note, customer, scan];

/** On a fresh desktop. Only OSCAR's own folder lasts from one round to the next. */
async function onStage<T>(
  story: Story,
  home: string,
  round: number,
  work: (desktop: Desktop, values: Values) => Promise<T>,
) {
  const fresh = await startDesktop({ screen: round === 0 ? '1920x1080' : SCREENS[(round - 1) % SCREENS.length] });
  const desktop = { ...fresh, env: { ...fresh.env, OSCAR_HOME: home } };
  const values = story.values(round);
  try {
    const stage = await story.stage(desktop, values, round);
    const result = await work(desktop, values);
    expect(await stage.received()).toEqual(story.expected(values));
    return result;
  } finally {
    await fresh.stop();
  }
}

/** Does the work with the scripted model, and saves that run with none. */
export function learn(story: Story, home: string): Promise<Routine> {
  return onStage(story, home, 0, async (desktop, values) => {
    const server = await startModelServer(story.script(values, desktop));
    const run = await runTask(desktop, server, story.instruction(values), '--yes').finally(() => server.close());
    expect(run.ending, run.story).toMatchObject({ outcome: 'verified' });
    const saved = await oscar(desktop.env, ['routines', 'save', run.ending.runId, '--name', story.name, '--json']);
    expect(saved).toMatchObject({ status: 0 });
    return JSON.parse(saved.stdout) as Routine;
  });
}

/** With other values and another screen. Odd rounds have no key, and even ones a model that must not be called. */
export function replay(story: Story, home: string, round: number): Promise<void> {
  return onStage(story, home, round, async (desktop, values) => {
    const server = await startModelServer([]);
    const env = { ...desktop.env, ...(round % 2 === 0 && modelEnv(server)) };
    const params = Object.entries(values).flatMap(([key, value]) => ['--param', `${key}=${value}`]);
    const ran = await oscar(env, ['replay', story.name, '--mode', 'auto', ...params]).finally(() => server.close());
    expect(ran.status, ran.stderr).toBe(0);
    expect(ran.stderr).toContain(`“${story.name}” is done.`);
    expect(server.requests).toEqual([]);
  });
}
