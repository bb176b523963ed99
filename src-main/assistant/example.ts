import path from 'node:path';
import writeANote from '../../resources/examples/write-a-note.js?raw';
import { setupFailure } from '../../src-shared/failure';
import { clock } from '../base/clock';
import type { WhatToRun } from '../ports/assistant';
import type { Device } from '../ports/device';

/** The routines that come with OSCAR. */
export const BUNDLED: readonly string[] = [writeANote];

const EDITORS = [
  'mousepad',
  'gedit',
  'gnome-text-editor',
  'pluma',
  'xed',
  'featherpad',
  'kwrite',
  'kate',
  'notepad',
  'TextEdit',
];
const NOTE = 'Written by OSCAR, with no model.\nEvery character arrives: Größe, Привет, 你好, 😀\n';

/** TextEdit saves rich text or plain, and in iCloud or not, as the user has set it. So this note stays unsaved. */
const UNSAVED = {
  instruction: 'Example: write a note in TextEdit',
  script: {
    code: `launch('TextEdit');\npress('cmd+n');\ntype(${JSON.stringify(NOTE)});`,
    check: `findAll({ role: 'textbox' }).some((one) => one.value === ${JSON.stringify(NOTE)})`,
    doneWhen: 'A new document holds the note exactly.',
  },
};

/** Writes a note in whichever text editor is installed, under a name that overwrites nothing. */
export async function exampleFor({ apps, platform }: Device): Promise<WhatToRun> {
  if (platform.name === 'Android')
    throw setupFailure('no-editor', 'The example is for a desktop.', 'Try the phone with doctor --self-test.');
  const found = await Promise.all(EDITORS.map((program) => apps.find(program).catch(() => undefined)));
  const editor = found.find((app, index) =>
    app?.aliases.some((alias) => alias.toLowerCase() === EDITORS[index]?.toLowerCase()),
  );
  if (!editor)
    throw setupFailure(
      'no-editor',
      'The example needs a text editor, and none that it knows is installed.',
      platform.name === 'Windows'
        ? 'Install Notepad from the Microsoft Store.'
        : 'Install one: sudo apt install mousepad',
    );
  if (editor.name === 'TextEdit') return UNSAVED;
  const name = `oscar-example-${new Date(clock.date()).toISOString().slice(0, 19).replace(/\D/g, '')}.txt`;
  return {
    instruction: `Example: write a note in ${editor.name} and save it as ${name}`,
    routine: {
      name: 'Write a note',
      params: { editor: editor.name, note: NOTE, file: path.join(platform.home, name) },
      repair: false,
    },
  };
}
