import { shell } from 'electron';
import { Failure } from '../../../src-shared/failure';
import type { Host } from './host';
import type { Handlers } from './ipc';

type Name = 'saveRoutine' | 'changeRoutine' | 'deleteRoutine' | 'settleRepairs' | 'showRoutineFile' | 'openResults';

/** The page names a routine or a run, never a file to open. */
export function routineCallsOf(host: Host): Pick<Handlers, Name> {
  const { routines, runs } = host.assistant;
  const andRefresh = async <T>(change: Promise<T>): Promise<T> => {
    const result = await change;
    await host.refresh();
    return result;
  };
  return {
    saveRoutine: (runId) => andRefresh(routines.save(runId)),
    changeRoutine: ({ routine, ...change }) => andRefresh(routines.change(routine, change)),
    deleteRoutine: (routine) => andRefresh(routines.delete(routine)),
    settleRepairs: ({ routine, verdict }) => andRefresh(routines.settleRepairs(routine, verdict)),
    async showRoutineFile(routine) {
      // Windows would run a .js file that is opened.
      const { file } = await routines.read(routine);
      if (file) shell.showItemInFolder(file);
    },
    async openResults(runId) {
      const results = (await runs.read(runId)).findLast((event) => event.type === 'job')?.job.results ?? '';
      if (await shell.openPath(results))
        throw new Failure('setup', 'no-handler', ...host.phrases.job.unopened(results));
    },
  };
}
