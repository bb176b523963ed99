import { attach } from '../state/intents';
import { giveRows } from '../state/routines';
import { overlay, update } from '../state/store';
import { useWindowEvent } from './window-event';

/** The routine that is under the pointer, or on show. */
function routineAt({ target }: DragEvent): string | undefined {
  const { screen, form } = overlay();
  const row = target instanceof Element ? target.closest<HTMLElement>('[data-routine]') : null;
  return screen === 'routine' ? form?.address : row?.dataset.routine;
}

function useFileDrag(type: 'dragover' | 'dragleave' | 'drop', react: (files: File[], routine?: string) => void): void {
  useWindowEvent(type, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    react([...event.dataTransfer.files], routineAt(event));
  });
}

/** Files that are dropped on a routine are its rows. Anywhere else on the overlay they are attached. */
export function useFileDrop(): void {
  useFileDrag('dragover', (_files, routine) => update({ dropping: { routine } }));
  useFileDrag('dragleave', () => update({ dropping: undefined }));
  useFileDrag('drop', (files, routine) => {
    update({ dropping: undefined });
    const paths = files.map((file) => window.oscar.pathOf(file) || file.name);
    if (routine === undefined) attach(paths);
    else giveRows(routine, paths);
  });
}
