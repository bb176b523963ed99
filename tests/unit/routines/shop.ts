import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { RunEvent } from '../../../src-shared/events';
import type { Replay } from '../../../src-shared/routines';
import type { Model } from '../../../src-main/ports/model';
import type { ReplayOrder } from '../../../src-main/routines/replay';
import type { RunStore } from '../../../src-main/ports/storage';
import { RoutineLibrary } from '../../../src-main/assistant/routine-library';
import { openRoutines } from '../../../src-main/storage/routines/routine-store';
import { inThread } from '../../support/documents';
import { button, FakeDesktop, type FakeWindow, field, label } from '../../support/fake-device';
import { runOn, type Scenario } from '../../support/fake-run';
import { scratchFolder } from '../storage/scratch';

export const ADD = `routine({ version: 1, name: 'Add a customer', params: { company: 'Company name' } });

subtask(
  'Fill in and save the form',
  () => {
    type(params.company, { into: { role: 'textbox', name: 'Name' }, replace: true });
    click({ role: 'button', name: 'Save' });
  },
  () => find({ name: \`Saved \${params.company}\` }),
);
`;

/** A form that keeps what it is sent, and stores a name that begins with "!" without saying so. Options opens a dialog. */
export function shop({ save = 'Save', says = 'Saved', lingers = true, isTerse = false } = {}) {
  const [name, city, status] = [field('Name'), field('City'), label('Ready')];
  const records: string[] = [];
  const options: FakeWindow = {
    title: 'Options',
    app: 'Shop',
    widgets: [button('Cancel', () => desktop.close(options))],
  };
  const store = button(save, () => {
    records.push([name.value, city.value].filter(Boolean).join('/'));
    status.name = name.value?.startsWith('!') ? 'Error' : isTerse ? says : `${says} ${name.value}`;
    name.value = city.value = '';
  });
  const widgets = [name, city, field('Password', 'password'), store, status, button('Dead')];
  widgets.push(button('Options', () => desktop.open(options)));
  const desktop = new FakeDesktop({ title: 'Shop', widgets });
  // Its message goes once the next name is entered.
  desktop.onCall = () => {
    if (!lingers && name.value) status.name = 'Ready';
  };
  return { desktop, records, widgets, store };
}

/** The real library, on a home folder of its own. */
export async function library(model?: Model, userHome = '/home/ada') {
  const folder = await scratchFolder();
  const home = path.join(folder, 'oscar');
  const recorded: RunEvent[][] = [];
  const runs = { read: async (id: string) => recorded[Number(id)]! } as RunStore;
  const store = openRoutines(home);
  const routines = new RoutineLibrary({
    store,
    runs,
    readTable: inThread.readTable,
    home: userHome,
    model: async () => model,
  });
  return {
    folder,
    home,
    routines,
    add: (source = ADD) => store.create('routine', source),
    write: async (name: string, content: string | Uint8Array) => {
      await writeFile(path.join(folder, name), content);
      return path.join(folder, name);
    },
    /** Runs an instruction with the scripted model, and saves that run. */
    learn: async (desktop: FakeDesktop, scenario: Scenario, name?: string) => {
      const run = await runOn(desktop, scenario);
      const { routine, notes } = await routines.save(String(recorded.push(run.events) - 1), { name });
      return { ...routine, notes };
    },
    /** There is a model only when the scenario has lines for it. */
    replay: async (
      desktop: FakeDesktop,
      order: Replay,
      scenario: Scenario = {},
      noRepair: ReplayOrder['noRepair'] = 'unwanted',
    ) => {
      const replay = await (await routines.prepare(order))();
      return runOn(desktop, { ...scenario, replay: { ...replay, noRepair: scenario.planner ? undefined : noRepair } });
    },
  };
}

/** The id that the planner was given for a control. */
export function markIn(text: string, control: string): number {
  return Number(new RegExp(`\\[(\\d+)\\] ${control}`).exec(text)![1]);
}
