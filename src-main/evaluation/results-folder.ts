import { createHash } from 'node:crypto';
import { cp, stat } from 'node:fs/promises';
import path from 'node:path';
import type { RunEvent } from '../../src-shared/events';
import { setupFailure } from '../../src-shared/failure';
import { renderStoredRun } from '../../src-shared/report';
import { renderEvaluation } from './report';
import {
  isFinished,
  joined,
  refuseOtherSwitches,
  REPORT_FILE,
  type Results,
  RESULTS_FILE,
  RESULTS_FORMAT,
  RESULTS_VERSION,
  resultsSchema,
  type Switches,
  type TaskResult,
} from './results';
import { summarise } from './summary';
import type { Benchmark } from './task';
import { makeFolder, replaceFile, unlessMissing, withLock, writing } from '../base/disk';
import { changeFields, contentOf, type Fields, readFields } from '../base/versioned-file';
import type { RunStore } from '../ports/storage';

/** An evaluation on disk: its results, its report, and a folder of runs for each task. Processes may share one. */
export class ResultsFolder {
  readonly path: string;
  readonly resultsFile: string;
  readonly reportFile: string;

  /** Takes the folder, or its results file. */
  constructor(given: string) {
    this.path = path.resolve(path.basename(given) === RESULTS_FILE ? path.dirname(given) : given);
    this.resultsFile = path.join(this.path, RESULTS_FILE);
    this.reportFile = path.join(this.path, REPORT_FILE);
  }

  async read(): Promise<Results> {
    if (!(await stat(this.resultsFile).catch(() => undefined)))
      throw setupFailure(
        'no-results',
        `There is no evaluation in ${this.path}.`,
        `Give a folder that holds ${RESULTS_FILE}.`,
      );
    return this.parsed(await readFields(this.resultsFile, RESULTS_VERSION));
  }

  async change(switches: Switches, edit: (tasks: TaskResult[]) => TaskResult[]): Promise<Results> {
    const fields = await changeFields(this.resultsFile, RESULTS_VERSION, (old) => {
      const known = Object.keys(old).length > 0 ? this.parsed(old) : undefined;
      if (known) refuseOtherSwitches(this.path, known.switches, switches);
      const tasks = edit(known?.tasks ?? []);
      return { format: RESULTS_FORMAT, switches, summary: summarise(tasks), tasks };
    });
    return this.parsed(fields);
  }

  /** Takes in other folders' results and runs, or none of them. Gives the ids of tasks that were finished twice. */
  async absorb(others: readonly ResultsFolder[]): Promise<string[]> {
    const all = await Promise.all(others.map(async (folder) => ({ folder, ...(await folder.read()) })));
    const switches = all[0]?.switches;
    if (!switches) return [];
    for (const other of all) refuseOtherSwitches(other.folder.path, other.switches, switches);
    await this.change(switches, (known) => known);
    for (const { folder } of all.filter((other) => other.folder.path !== this.path)) {
      const [from, to] = [path.join(folder.path, 'tasks'), path.join(this.path, 'tasks')];
      await cp(from, to, { recursive: true, force: false }).catch(unlessMissing('write', this.path));
    }
    const added = all.flatMap(({ tasks }) => tasks);
    const { tasks } = await this.change(switches, (known) => joined(known, added));
    const kept = new Set(tasks.flatMap(({ reports }) => reports));
    return added
      .filter((task) => isFinished(task) && !task.reports.every((file) => kept.has(file)))
      .map(({ id }) => id);
  }

  /** Under a lock, so that the last to write has the latest results. */
  async publish(benchmark: Pick<Benchmark, 'files'>, compared?: ResultsFolder): Promise<void> {
    await withLock(this.reportFile, async () => {
      const results = await this.read();
      const endings = results.tasks.filter(isFinished).map(({ id, ending }) => ({ taskId: id, ...ending }));
      const files = { ...benchmark.files?.(endings), [REPORT_FILE]: renderEvaluation(results, await compared?.read()) };
      for (const [name, content] of Object.entries(files)) await this.write(name, content);
    });
  }

  /** Stands in for OSCAR's home during a task's runs, which keeps them out of the user's history. */
  homeOf(taskId: string): string {
    return path.join(this.path, 'tasks', folderNameOf(taskId));
  }

  async reportRun(taskId: string, events: RunEvent[], runs: Pick<RunStore, 'frame'>): Promise<string> {
    const runId = events[0]?.runId ?? '';
    const name = `tasks/${folderNameOf(taskId)}/${runId}.html`;
    await this.write(name, await renderStoredRun(runs, runId, events));
    return name;
  }

  private async write(name: string, content: string): Promise<void> {
    const file = path.join(this.path, name);
    await writing(file, () => makeFolder(path.dirname(file)).then(() => replaceFile(file, content)));
  }

  private parsed(fields: Fields): Results {
    return contentOf(this.resultsFile, resultsSchema, fields);
  }
}

/** An id comes from a benchmark's data, and may be anything. No two share a folder, whatever the file system. */
function folderNameOf(taskId: string): string {
  if (/^[a-z0-9][a-z0-9-]{0,79}$/.test(taskId)) return taskId;
  const digest = createHash('sha256').update(taskId).digest('hex').slice(0, 8);
  return `${taskId.replace(/[^\w-]|^-/g, '_').slice(0, 60)}_${digest}`;
}
