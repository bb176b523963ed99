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
