import { Failure } from '../../src-shared/failure';
import { MAX_KEYED } from './gestures';

export function deviceClosed(): Failure {
  return new Failure('device', 'device-closed', 'The device has been closed.', 'Connect again.');
}

export function pasteRefused(): Failure {
  return new Failure(
    'script',
    'paste-refused',
    'The application did not take the pasted text.',
    `Make sure that a text field has the keyboard. If it refuses pasting, type plain pieces of up to ${MAX_KEYED} characters.`,
  );
}

/** How far a text got. */
export interface Progress {
  typed: number;
  of: number;
}

function soFar(progress: Progress | undefined): string {
  return progress?.typed ? `only ${progress.typed} of ${progress.of} characters were typed` : 'no key was sent';
}

export function focusLost(progress?: Progress): Failure {
  const remedy = progress?.typed ? 'Focus the field, and type again with `replace`.' : 'Focus the field and try again.';
  return new Failure('script', 'focus-lost', `Another window took the keyboard, so ${soFar(progress)}.`, remedy);
}

export function stoppedAnswering(progress: Progress): Failure {
  const message = `The application stopped answering, so ${soFar(progress)}.`;
  return new Failure('script', 'no-effect', message, 'Once it answers, type again with `replace`.');
}
