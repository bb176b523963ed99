import { type Control, descendants, rowOf, type WindowView } from '../screen/control';
import { wordsOfDialog } from './risk';

/** A window without a tree that says no more than this is much like a dialog. */
const FEW_PHRASES = 25;

/** What stood around an input's target, which tells a verifier what "OK" or "Download" meant. */
export interface Surroundings {
  dialog?: string;
  row?: string;
}

export function surroundingsOf(control: Control | undefined, view: WindowView | undefined): Surroundings {
  const place = control ?? view?.root;
  const isSmall = view?.absent === 'off' && view.controls.length <= FEW_PHRASES;
  const words = isSmall ? namesOf(view.controls) : place && wordsOfDialog(place);
  const row = control && rowOf(control);
  return { dialog: words?.join(' '), row: row && namesOf(descendants(row)).join(' | ') };
}

function namesOf(controls: readonly Control[]): string[] {
  return [...new Set(controls.map(({ name }) => name).filter(Boolean))];
}
