import { z } from 'zod';
import { outcomeSchema, stateSchema, usageSchema } from '../../src-shared/events';
import { setupFailure } from '../../src-shared/failure';

export const RESULTS_VERSION = 1;
export const RESULTS_FORMAT = 'oscar-evaluation';
export const RESULTS_FILE = 'results.json';
export const REPORT_FILE = 'report.html';

/** All that can move a score. Results are added up only where these are the same. */
const switchesSchema = z.object({
  benchmark: z.string(),
  /** A digest of the task ids of a benchmark that has a source, which may lie elsewhere for each shard. */
  data: z.string().optional(),
  agent: z.enum(['oscar', 'baseline']),
  without: z.array(z.enum(['marks', 'labels', 'patches'])),
  protocol: z.enum(['single', 'four-attempts']),
  model: z.string(),
  /** Missing where the model gets every picture. */
  pictures: z.enum(['one', 'none']).optional(),
  /** Missing where a task's own limit, or else the settings', applies. */
  maxSteps: z.number().optional(),
  settings: z.object({ maxSteps: z.number(), maxCost: z.number(), maxAttempts: z.number() }),
  oscar: z.string(),
});
export type Switches = z.infer<typeof switchesSchema>;

/** `cost` is in US dollars, and null when a price is unknown. */
const spendingSchema = z.object({ calls: z.number(), usage: usageSchema, cost: z.number().nullable(), ms: z.number() });
export type Spending = z.infer<typeof spendingSchema>;

const measuresSchema = z.object({
  steps: z.number(),
  replans: z.number(),
  /** Re-plans that repeated a failed attempt, whether they ran or were blocked. */
  repeats: z.number(),
  blockedRepeats: z.number(),
  stepsAfterReplans: z.number(),
  byState: z.partialRecord(stateSchema, spendingSchema),
  /** The calls that made the permit, which no state counts. It has no time, as they run beside a state's own work. */
  permit: spendingSchema.optional(),
});
export type Measures = z.infer<typeof measuresSchema>;

const entry = {
  id: z.string(),
  group: z.string(),
  /** How often it was begun. Above 1, it had been cut off or lost before. */
  starts: z.number(),
  /** The reports of its runs, relative to the results folder. */
  reports: z.array(z.string().regex(/^tasks\/\w[\w.-]*\/[\w-]+\.html$/)),
};

/** Of a task whose answer is hidden. */
const answeredSchema = z.object({
  ...entry,
  status: z.literal('answered'),
  instruction: z.string(),
  ending: z.object({
    outcome: outcomeSchema,
    cause: z.object({ outcome: outcomeSchema }).optional(),
    summary: z.string(),
  }),
  measures: measuresSchema,
});
export type Answered = z.infer<typeof answeredSchema>;

const scoredSchema = answeredSchema.extend({
  status: z.literal('scored'),
  score: z.object({ value: z.number().min(0).max(1), detail: z.string() }),
});
export type Scored = z.infer<typeof scoredSchema>;

const taskResultSchema = z.discriminatedUnion('status', [
  scoredSchema,
  answeredSchema,
  z.object({ ...entry, status: z.literal('pending') }),
  /** `error`: the model, the device or the checker was lost. */
  z.object({ ...entry, status: z.enum(['not-set-up', 'error']), reason: z.string() }),
]);
export type TaskResult = z.infer<typeof taskResultSchema>;

export const resultsSchema = z.object({
  format: z.literal(RESULTS_FORMAT),
  switches: switchesSchema,
  tasks: z.array(taskResultSchema),
});
export type Results = z.infer<typeof resultsSchema>;

export function isScored(task: TaskResult): task is Scored {
  return task.status === 'scored';
}

export function isFinished(task: TaskResult): task is Scored | Answered {
  return task.status === 'scored' || task.status === 'answered';
}

export function isSolved(task: TaskResult): boolean {
  return isScored(task) && task.score.value === 1;
}

export function refuseOtherSwitches(folder: string, theirs: Switches, ours: Switches): void {
  const [found, wanted] = [theirs, ours].map((switches): Record<string, unknown> => {
    const { settings, maxSteps, ...rest } = switches;
    return { ...rest, ...settings, '--max-steps': maxSteps };
  });
  const differences = Object.keys({ ...found, ...wanted }).flatMap((name) => {
    const [was, now] = [found?.[name], wanted?.[name]].map((value) => JSON.stringify(value) ?? 'unset');
    return was === now ? [] : [`${name} is ${was} there and ${now} here`];
  });
  if (differences.length === 0) return;
  throw setupFailure(
    'other-switches',
    `${folder} holds an evaluation with other switches: ${differences.join('; ')}.`,
    'Use the same switches, or another folder with --out. --compare shows two results side by side.',
  );
}

/** A score is never replaced, so no task can be tried until it passes. News of any other kind beats `pending`. */
export function joined(known: readonly TaskResult[], added: readonly TaskResult[]): TaskResult[] {
  const tasks = new Map(known.map((task) => [task.id, task]));
  for (const task of added) {
    const old = tasks.get(task.id);
    const kept = old && (isFinished(old) || task.status === 'pending') ? old : task;
    tasks.set(task.id, { ...kept, starts: Math.max(task.starts, old?.starts ?? 0) });
  }
  return [...tasks.values()];
}
