import { z } from 'zod';
import { type Work, workSchema } from './work';

const place = z.number().int().min(0);

const unitSchema = z.object({
  label: z.string(),
  /** Digests of its content and of its key, so that a rewritten script which changes one of the two still finds it. */
  data: z.array(z.string()),
  /** `entered`: its work ran, and nothing checked it. `failed`: it broke before any input. `unknown`: after. */
  status: z.enum(['pending', 'started', 'passed', 'entered', 'failed', 'unknown']),
  /** A digest of the check that it was last given. */
  check: z.string().optional(),
  /** That check held before the work ran. */
  alreadyHeld: z.boolean().optional(),
  /** The subtask that came to it last, and whether that is finished. */
  subtaskId: z.number().int().optional(),
  isClosed: z.boolean().optional(),
});

/** One piece of work on one record. `brokeOn` is the screen on which it broke. */
export type Unit = z.infer<typeof unitSchema> & { work: Work; brokeOn?: string };

const currentSchema = z
  .object({
    version: z.literal(2),
    works: z.array(workSchema),
    units: z.array(unitSchema.extend({ work: place })),
    /** The units of each journal. */
    lists: z.array(z.array(place)),
  })
  .refine(
    ({ works, units, lists }) => units.every(({ work }) => work in works) && lists.flat().every((one) => one in units),
  );
export type SavedJournals = z.infer<typeof currentSchema>;

/** Version 1 knew an item by its data alone, as "how often the script had come to it, digest". */
const firstSchema = z
  .object({
    items: z.array(
      unitSchema.omit({ data: true }).extend({
        status: z.enum(['new', 'started', 'passed', 'failed', 'unknown']),
        body: z.string().optional(),
      }),
    ),
    names: z.array(z.array(z.tuple([z.string(), place]))),
  })
  .refine(({ items, names }) => names.flat().every(([, one]) => one in items));

function migrated({ items, names }: z.infer<typeof firstSchema>): SavedJournals {
  const dataOf = items.map(() => new Set<string>());
  for (const [name, one] of names.flat()) dataOf[one]?.add(name.replace(/^\d+ /, ''));
  const works: Work[] = [];
  const units = items.map(({ body = '', status, ...item }, index): SavedJournals['units'][number] => {
    const state = item.isClosed ? 'ended' : 'open';
    const known = works.findIndex((work) => work.body === body && work.check === item.check && work.state === state);
    const work = known >= 0 ? known : works.push({ body, check: item.check, beside: [], state }) - 1;
    const data = [...(dataOf[index] ?? [])];
    // It called these passed too.
    const isUnchecked = status === 'passed' && (item.check === undefined || item.alreadyHeld === true);
    return { ...item, work, data, status: status === 'new' ? 'pending' : isUnchecked ? 'entered' : status };
  });
  return { version: 2, works, units, lists: names.map((list) => [...new Set(list.map(([, one]) => one))]) };
}

export const savedJournalsSchema = z.union([currentSchema, firstSchema.transform(migrated)]);
