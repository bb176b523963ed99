import type { Exchange } from '../run/context';
import type { RunOrder } from '../ports/assistant';
import type { RunStore } from '../ports/storage';

const MAX_EXCHANGES = 6;

/** What a follow-up needs to know of the runs before it. One that has been deleted is simply not followed. */
export async function conversationOf(
  runs: RunStore,
  { resumes, follows = resumes }: RunOrder,
): Promise<{ conversationId?: string; earlier: Exchange[]; attachments: string[] }> {
  const all = follows === undefined ? [] : await runs.list();
  const conversationId = all.find(({ id }) => id === follows)?.conversationId;
  // A run that was resumed is told of by the one that went on with it.
  const resumed = new Set([resumes, ...all.map((run) => run.resumes)]);
  const latest = all
    .filter((run) => run.conversationId === conversationId && !resumed.has(run.id))
    .slice(0, MAX_EXCHANGES)
    .reverse();
  const earlier: Exchange[] = [];
  const attachments: string[] = [];
  for (const { id, instruction, outcome = 'cut off', summary = '' } of latest) {
    const events = await runs.read(id);
    const subtasks = events.findLast((event) => event.type === 'plan')?.subtasks ?? [];
    const code = subtasks.flatMap((subtask) => (subtask.status === 'done' && subtask.code ? [subtask.code] : []));
    earlier.push({ instruction, outcome, summary, code });
    attachments.push(...(events.findLast((event) => event.type === 'run.started')?.attachments ?? []));
  }
  return { conversationId, earlier, attachments };
}
