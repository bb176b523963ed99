import { z } from 'zod';
import { rectSchema } from '../../src-shared/geometry';
import { appWindowSchema } from './device';

export const RAW_FORMAT = 'oscar-raw';
export const RAW_VERSION = 1;

/** What a driver has to keep out of a raw file, beside passwords. */
export interface Discretion {
  /** The text without secrets, and without what names a blocked application. */
  hide(text: string): string;
  isBlocked(app: string): boolean;
}

/** What a system answered, in a form that only the driver of that `source` knows. */
export const rawTreesSchema = z.object({
  source: z.enum(['atspi', 'automation', 'ax', 'android']),
  answers: z.unknown(),
});
export type RawTrees = z.infer<typeof rawTreesSchema>;

/** One look at a device, as its driver got it from the system. */
export const rawFileSchema = z.object({
  format: z.literal(RAW_FORMAT),
  version: z.literal(RAW_VERSION),
  madeAt: z.string(),
  versions: z.record(z.string(), z.string()),
  platform: z.object({
    name: z.string(),
    blindNotch: z.number().optional(),
  }),
  screen: rectSchema,
  /** Topmost first. A blocked one has only its place. */
  windows: z.array(appWindowSchema),
  /** The ids of the windows whose trees were asked for. */
  read: z.array(z.string()),
  trees: rawTreesSchema,
  /** A PNG of the whole screen, in base 64. */
  picture: z.string(),
});
export type RawFile = z.infer<typeof rawFileSchema>;

/** What a blocked application is called in a raw file. It stays blocked under that name. */
export const BLOCKED = 'Blocked application';
