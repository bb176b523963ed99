import { hasCode, scriptFailure } from '../../../src-shared/failure';
import type { AppWindow, Trees } from '../../ports/device';
import type { RawFile } from '../../ports/raw';
import { emptyTree } from '../no-tree';
import { localTrees } from '../trees/native/trees';

const UNSAVED = 'What it shows was left out of the raw file.';

interface Saved {
  trees: Trees;
  windows: AppWindow[];
}

/** The real driver's trees, made of the answers in the file. */
export async function savedTrees(file: RawFile): Promise<Saved> {
  const { trees, windows } = await shapedBy(file);
  const isSaved = ({ id }: AppWindow): boolean => file.read.includes(id);
  return {
    windows,
    trees: {
      read: async (window, ...rest) => (isSaved(window) ? trees.read(window, ...rest) : emptyTree(window, UNSAVED)),
      refresh: (key) => trees.refresh(key).catch(beyondFile),
      passage: (key, signal) => trees.passage(key, signal).catch(beyondFile),
      cell: (...place) => trees.cell(...place).catch(beyondFile),
      reveal: async () => false,
      focus: async () => false,
      setValue: async () => false,
      onChange: () => () => {},
    },
  };
}

async function shapedBy({ trees: { source, answers }, windows }: RawFile): Promise<Saved> {
  const screen = { windows: async (): Promise<AppWindow[]> => windows };
  switch (source) {
    case 'automation': {
      const { copiedAutomation } = await import('../trees/native/automation/source');
      return { windows, trees: localTrees(copiedAutomation(answers), screen, source) };
    }
    case 'ax':
      return { windows, trees: localTrees((await import('../trees/native/ax/raw')).copiedAx(answers), screen, source) };
    case 'atspi':
      return { windows, trees: (await import('../trees/atspi/raw')).tapedTrees(answers) };
    case 'android': {
      const { AndroidTrees } = await import('../trees/android/trees');
      const phone = (await import('../trees/android/raw')).copiedPhone(answers);
      // A phone's windows are made of its answers too.
      return { windows: (await phone.layout()).windows, trees: new AndroidTrees(phone) };
    }
  }
}

function beyondFile(error: unknown): never {
  if (!hasCode(error, 'app-frozen')) throw error;
  throw scriptFailure('incomplete', 'The raw file does not hold that.', 'Save it again with that in view.');
}
