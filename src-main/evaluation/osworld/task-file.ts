import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { badData, parseData, readDataFile } from '../data-file';

const stepSchema = z.object({ type: z.string(), parameters: z.record(z.string(), z.unknown()).default({}) });
const getterSchema = z.looseObject({ type: z.string() });
// Where a metric takes no result or rule, a task has null, {} or nothing.
const gettersSchema = z.preprocess(
  (value) => [value].flat().map((one) => (one && Object.keys(one).length > 0 ? one : undefined)),
  z.array(getterSchema.optional()),
);

const taskSchema = z.object({
  id: z.string().min(1),
  instruction: z.string().trim().min(1),
  config: z.array(stepSchema).default([]),
  related_apps: z.array(z.string().transform((name) => name.trim().toLowerCase().replace(/\s+/g, '_'))).default([]),
  evaluator: z.object({
    func: z.preprocess((value) => [value].flat(), z.array(z.string()).min(1)),
    conj: z.enum(['and', 'or']).default('and'),
    result: gettersSchema.default([]),
    expected: gettersSchema.default([]),
    postconfig: z.array(stepSchema).default([]),
  }),
});

export type StepSpec = z.infer<typeof stepSchema>;
export type GetterSpec = z.infer<typeof getterSchema>;
export type TaskSpec = z.infer<typeof taskSchema>;

/** `source` is a task's file, a folder of them, or a folder of such folders, like OSWorld's `examples`. */
export async function readTasks(source: string): Promise<(TaskSpec & { domain: string })[]> {
  const files = (await stat(source).catch(() => undefined))?.isDirectory() ? await filesIn(source, 1) : [source];
  if (files.length === 0) throw badData(`${source} holds no task files.`, "Give a folder of OSWorld's JSON files.");
  const tasks = new Map<string, TaskSpec & { domain: string }>();
  for (const file of files) {
    const task = parseData(taskSchema, await readDataFile(file), file);
    if (tasks.has(task.id)) throw badData(`${file} repeats the task ${task.id}.`, 'Remove one of the two.');
    const [app = 'os', ...others] = task.related_apps;
    tasks.set(task.id, { ...task, domain: others.length > 0 ? 'multi_apps' : app });
  }
  return [...tasks.values()];
}

async function filesIn(folder: string, depth: number): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    if (entry.name.startsWith('.')) continue;
    if (entry.isDirectory()) files.push(...(depth > 0 ? await filesIn(file, depth - 1) : []));
    else if (/\.json$/i.test(entry.name)) files.push(file);
  }
  return files.sort();
}
