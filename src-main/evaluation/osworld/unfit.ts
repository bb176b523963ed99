import type { z } from 'zod';
import { type Failure, setupFailure } from '../../../src-shared/failure';

/** The task cannot be run faithfully on a throw-away desktop. */
export function unfit(message: string, remedy = "Run it in OSWorld's virtual machine."): Failure {
  return setupFailure('task-unfit', message, remedy);
}

/** `name` is the step, getter or metric that they are for. */
export function parametersOf<T>(schema: z.ZodType<T>, parameters: unknown, name: string): T {
  const { data, error } = schema.safeParse(parameters);
  if (!error) return data;
  const [issue] = error.issues;
  const why = [issue?.path.join('.'), issue?.message].filter(Boolean).join(': ');
  throw unfit(`Its "${name}" has parameters that are not implemented here (${why}).`);
}
