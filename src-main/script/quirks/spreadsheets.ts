import type { AppWindow } from '../../ports/device';

/** The keys in which spreadsheets differ. */
interface SheetKeys {
  /** They leave the cell's editor open, with nothing in it that typing would not replace. */
  edit: readonly string[];
  /** They come between the text and Enter. Delete removes a suggestion from the column's other cells. */
  finish: readonly string[];
  /** Where a cell's name is typed to go there, and the key that leads to it. */
  goTo: { place: 'Name Box' | 'Go To dialog'; key: string };
  /** Once a dialog has objected to a formula, the cell's editor is still open. */
  staysInEditor: boolean;
}

/** Selected text is not corrected on Enter. */
const CALC: SheetKeys = {
  edit: ['f2', 'ctrl+a'],
  finish: ['delete', 'ctrl+a'],
  goTo: { place: 'Name Box', key: 'ctrl+shift+f5' },
  staysInEditor: false,
};

/**
 * In Excel's editor Ctrl+A may open the arguments of a function, and Backspace empties the cell and opens the editor.
 * Its Name Box does not tell what it holds, and F5 is Go To in every language.
 */
const EXCEL: SheetKeys = {
  edit: ['backspace'],
  finish: ['delete'],
  goTo: { place: 'Go To dialog', key: 'f5' },
  staysInEditor: true,
};

export function sheetKeysOf({ app }: AppWindow): SheetKeys {
  return /^excel$/i.test(app) ? EXCEL : CALC;
}
