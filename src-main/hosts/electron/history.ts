import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { app, type BaseWindow, dialog } from 'electron';
import { renderStoredRun } from '../../../src-shared/report';
import { type RunView, viewOf } from '../../../src-shared/view';
import type { RunStore } from '../../ports/storage';

/** The run with those before it in its conversation, oldest first. */
export async function readConversation(runs: RunStore, runId: string): Promise<RunView[]> {
  const all = await runs.list();
  const conversationId = all.find(({ id }) => id === runId)?.conversationId;
  const earlier = all.filter((run) => run.conversationId === conversationId && run.id < runId).map(({ id }) => id);
  const records = await Promise.all([...earlier.reverse(), runId].map((id) => runs.read(id)));
  return records.map(viewOf).filter((view) => view !== undefined);
}

export async function exportRun(runs: RunStore, runId: string, parent: BaseWindow): Promise<string | undefined> {
  const events = await runs.read(runId);
  const { canceled, filePath } = await dialog.showSaveDialog(parent, {
    defaultPath: path.join(app.getPath('home'), `oscar-${runId}.html`),
    filters: [{ name: 'HTML', extensions: ['html'] }],
    properties: ['showOverwriteConfirmation'],
  });
  if (canceled) return undefined;
  // It holds pictures of the person's screen.
  await writeFile(filePath, await renderStoredRun(runs, runId, events), { mode: 0o600 });
  return filePath;
}
