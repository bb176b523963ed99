import path from 'node:path';
import writeANote from '../resources/examples/write-a-note.js?raw';
import { Failure } from '../src-shared/failure';
import type { RunOrder } from './ports/assistant';
import type { Device } from './ports/device';

/** The routines that come with OSCAR. */
export const BUNDLED: readonly string[] = [writeANote];

const EDITORS = ['mousepad', 'gedit', 'gnome-text-editor', 'pluma', 'xed', 'featherpad', 'kwrite', 'kate'];
const NOTE = 'Written by OSCAR, with no model.\nEvery character arrives: Größe, Привет, 你好, 😀\n';

/** Writes a note in whichever text editor is installed, under a name that overwrites nothing. */
export async function exampleFor({ apps, platform }: Device): Promise<Pick<RunOrder, 'instruction' | 'routine'>> {
  const found = await Promise.all(EDITORS.map((program) => apps.find(program).catch(() => undefined)));
  const editor = found.find((app, index) => app?.aliases.includes(EDITORS[index] ?? ''));
  if (!editor)
    throw new Failure(
      'setup',
      'no-editor',
      'The example needs a text editor, and none that it knows is installed.',
      'Install one: sudo apt install mousepad',
    );
  const name = `oscar-example-${new Date().toISOString().slice(0, 19).replace(/\D/g, '')}.txt`;
  return {
    instruction: `Example: write a note in ${editor.name} and save it as ${name}`,
    routine: {
      name: 'Write a note',
      params: { editor: editor.name, note: NOTE, file: path.join(platform.home, name) },
      repair: false,
    },
  };
}
