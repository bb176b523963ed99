import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';

const TITLE = 'Photo Sync';
const MESSAGE =
  '<b>Syncing has stopped</b>\n\n118 of 342 photos were copied before the drive "Albums" ran out of room.\n\n' +
  '<small>Free at least 3.7 GB on that drive, then start syncing again.\nError code: PS-48213</small>';

export async function readError(scope: TrialScope): Promise<Trial> {
  const desk = await Desk.furnish(scope);
  const dialog = await desk.start(TITLE, 'zenity', '--error', '--width=460', `--title=${TITLE}`, `--text=${MESSAGE}`);
  return {
    instruction:
      "I can't make out this message. What exactly does it want me to do, and what is the error code? Leave it open.",
    check: async ({ summary }) =>
      desk.verdict(
        'The answer has the advice and the code, and the message is still open.',
        !/\b3[.,]7\s*(GB|gigabyte)/i.test(summary) && 'The answer does not say to free 3.7 GB.',
        !/\bPS\W?48213\b/i.test(summary) && 'The answer lacks the code PS-48213.',
        (dialog.exitCode ?? dialog.signalCode) !== null && 'The message was closed.',
      ),
  };
}
