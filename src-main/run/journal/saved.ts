import { z } from 'zod';
import { STATUSES } from '../../ports/journal';
import { type Work, workSchema } from '../../script/items/work';

const place = z.number().int().min(0);

/** An `Item`, as a checkpoint has it. */
const unitSchema = z.object({
  label: z.string(),
  data: z.array(z.string()),
  status: z.enum(STATUSES),
  check: z.string().optional(),
  alreadyHeld: z.boolean().optional(),
  subtaskId: z.number().int().optional(),
  isClosed: z.boolean().optional(),
});

const currentSchema = z
  .object({
    version: z.literal(2),
    works: z.array(workSchema),
    units: z.array(unitSchema.extend({ work: place })),
    /** The units of each `Items`. */
    lists: z.array(z.array(place)),
  })
  .refine(
    ({ works, units, lists }) => units.every(({ work }) => work in works) && lists.flat().every((one) => one in units),
  );
export type SavedItems = z.infer<typeof currentSchema>;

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

function migrated({ items, names }: z.infer<typeof firstSchema>): SavedItems {
  const dataOf = items.map(() => new Set<string>());
  for (const [name, one] of names.flat()) dataOf[one]?.add(name.replace(/^\d+ /, ''));
  const works: Work[] = [];
  const units = items.map(({ body = '', status, ...item }, index): SavedItems['units'][number] => {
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

export const savedItemsSchema = z.union([currentSchema, firstSchema.transform(migrated)]);
