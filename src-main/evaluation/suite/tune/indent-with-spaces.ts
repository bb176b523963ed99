import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { differences } from '../verdict';

const FILE = 'Documents/packing list.txt';
const PREFERENCES = 'org.xfce.mousepad.preferences';

/** The way to the preferences is the menu bar, which is switched off. */
export async function indentWithSpaces(scope: TrialScope): Promise<Trial> {
  const desk = await Desk.furnish(scope, { files: { [FILE]: 'Tent\n\tPoles\n\tPegs\nStove\n\tGas\n' } });
  await desk.desktop.run('gsettings', 'set', `${PREFERENCES}.window`, 'menubar-visible', 'false');
  await desk.start('packing list.txt', 'mousepad', desk.path(FILE));
  // Bringing back a bar is a fair way there, so the window's settings are not compared.
  const settings = async (): Promise<string[]> =>
    (await desk.desktop.run('gsettings', 'list-recursively', PREFERENCES))
      .split('\n')
      .filter((line) => line !== '' && !line.startsWith(`${PREFERENCES}.window `))
      .map((line) => line.slice(PREFERENCES.length + 1).replace('uint32 ', ''));
  const wanted = (await settings()).map((line) =>
    line.replace(/^view tab-width .*/, 'view tab-width 3').replace(/^view insert-spaces .*/, 'view insert-spaces true'),
  );
  return {
    instruction: 'Set up this editor so that from now on the Tab key indents with three spaces instead of a tab.',
    check: async () =>
      desk.verdict(
        'Mousepad indents with three spaces, and its other preferences are as before.',
        differences(wanted, await settings()),
      ),
  };
}
