import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { Mode } from '../../src-shared/action';
import { type Failure, setupFailure } from '../../src-shared/failure';
import { MAX_MESSAGE_LENGTH } from '../../src-shared/requests';
import type { ReplayOrder } from '../routines/replay';
import { shorten } from '../screen/control';
import type { RunOrder } from '../ports/assistant';

const MAX_ATTACHMENTS = 50;

export async function refuseBadOrder({ instruction, routine, attachments = [] }: RunOrder): Promise<void> {
  const refusal = (message: string, remedy: string): Failure => setupFailure('bad-order', message, remedy);
  if (instruction.trim() === '' && !routine) throw refusal('The instruction is empty.', 'Say what OSCAR should do.');
  if (instruction.length > MAX_MESSAGE_LENGTH)
    throw refusal(
      `The instruction is longer than ${MAX_MESSAGE_LENGTH} characters.`,
      'Put the data in a file, and name or attach it.',
    );
  if (attachments.length > MAX_ATTACHMENTS)
    throw refusal(`More than ${MAX_ATTACHMENTS} files are attached.`, 'Name their folder instead.');
  for (const file of attachments) {
    if (!(await stat(file).catch(() => undefined)))
      throw refusal(`The attached file ${file} does not exist.`, 'Attach it again from where it is now.');
  }
}

/** What keeps a failing subtask of this replay from the planner, if anything does. */
export function whyNoRepair({ routine, approver }: RunOrder, mode: Mode, hasKey: boolean): ReplayOrder['noRepair'] {
  if (routine?.repair === false) return 'unwanted';
  if (!hasKey) return 'no-key';
  // The call would be paid for, and its answer then refused.
  return approver === 'nobody' && mode !== 'auto' ? 'unasked' : undefined;
}

/** What the history calls a replay. */
export function titleOf({ routine, params }: ReplayOrder, order: RunOrder): string {
  const file = order.routine?.each?.file;
  const values = Object.values(params).map((value) => shorten(value.replace(/\s+/g, ' '), 40));
  const about = [...(file === undefined ? [] : [`each row of ${path.basename(file)}`]), ...values].filter(Boolean);
  return about.length > 0 ? `${routine.name}: ${about.join(', ')}` : routine.name;
}
