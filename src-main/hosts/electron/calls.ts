import { stat } from 'node:fs/promises';
import path from 'node:path';
import { app, dialog, type OpenDialogReturnValue } from 'electron';
import { Failure } from '../../../src-shared/failure';
import { API_KEY } from '../../ports/storage';
import { exportRun, readConversation } from './history';
import type { Host } from './host';
import type { Handlers } from './ipc';

async function requireFile(host: Host, file: string): Promise<void> {
  const found = path.isAbsolute(file) ? await stat(file).catch(() => undefined) : undefined;
  if (!found?.isFile()) throw new Failure('setup', 'not-a-file', ...host.phrases.failures.notAFile(file));
}

/** What each call of the page does. Their input has been validated. */
export function callsOf(host: Host): Handlers {
  const { assistant, window } = host;
  const { vault, runs, settings } = assistant;
  let opened = false;
  const andRefresh = async (change: Promise<unknown>): Promise<void> => {
    await change;
    await host.refresh();
  };
  return {
    async ready() {
      host.record(false);
      window.describeItself();
      if (host.run.view) window.push({ type: 'run', view: host.run.view });
      await host.refresh();
    },
    async resize(shape) {
      window.resize(shape);
      // The first size means that the page has something to show.
      if (opened) return;
      opened = true;
      await host.open();
    },
    move: (by) => window.moveBy(by),
    async rememberPlace() {
      await settings.update({ overlayPlace: window.settle() });
    },
    async takeKeyboard() {
      await host.run.hold();
      await host.keyboard.take();
    },
    dismiss: () => host.dismiss(),
    quit: () => app.quit(),

    async start(order) {
      await Promise.all(order.attachments.map((file) => requireFile(host, file)));
      await host.start(order);
    },
    startExample: async () => host.start(await assistant.example()),
    command: (command) => host.command(command),
    async chooseFiles() {
      const choose = (): Promise<OpenDialogReturnValue> =>
        dialog.showOpenDialog(window.native, { properties: ['openFile', 'multiSelections'] });
      return (await host.inDialog(choose)).filePaths;
    },

    listRuns: (search) => runs.list(search),
    readConversation: (runId) => readConversation(runs, runId),
    async deleteRun(runId) {
      if (runId === host.run.view?.runId) throw new Failure('setup', 'busy', ...host.phrases.failures.busy);
      await runs.delete(runId);
    },
    exportRun: (runId) => host.inDialog(() => exportRun(runs, runId, window.native)),

    changeSettings: (change) => andRefresh(settings.update(change)),
    recordHotkey: (recording) => host.record(recording),
    async listSecrets() {
      const [hasSystemStore, all] = await Promise.all([vault.hasSystemStore(), vault.list()]);
      const key = all.find(({ name }) => name === API_KEY)?.place;
      return { hasSystemStore, key, named: all.filter(({ name }) => name !== API_KEY) };
    },
    saveKey: ({ value, place }) => andRefresh(vault.set(API_KEY, value, place)),
    deleteKey: () => andRefresh(vault.delete(API_KEY)),
    saveSecret: ({ name, value, place }) => vault.set(name, value, place),
    deleteSecret: (name) => vault.delete(name),
    testModel: (instead) => assistant.testModel(instead),
    async diagnose() {
      await host.refresh();
      return assistant.diagnose();
    },
  };
}
