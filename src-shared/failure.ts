import { z } from 'zod';
import type { FailureCode } from './failure-codes';

export type { FailureCode };

/** Something that went wrong in a way we foresaw: what happened, and what to do next. */
export const problemSchema = z.object({
  /**
   * Who can mend it. `setup`: the user, before anything can run. `model` and `device`: it broke during a run.
   * `script`: the script, or whoever wrote it; the run goes on.
   */
  kind: z.enum(['setup', 'model', 'device', 'script']),
  // A stored run may hold a code that is no longer made.
  code: z.string() as z.ZodType<FailureCode>,
  message: z.string(),
  remedy: z.string(),
});
export type Problem = z.infer<typeof problemSchema>;

export class Failure extends Error {
  readonly problem: Problem;

  constructor(kind: Problem['kind'], code: FailureCode, message: string, remedy: string) {
    super(`${message} ${remedy}`.trim());
    this.name = 'Failure';
    this.problem = { kind, code, message, remedy };
  }
}

const failureOf =
  (kind: Problem['kind']) =>
  (code: FailureCode, message: string, remedy = ''): Failure =>
    new Failure(kind, code, message, remedy);

export const setupFailure = failureOf('setup');
export const modelFailure = failureOf('model');
export const deviceFailure = failureOf('device');
/** The script may catch it. */
export const scriptFailure = failureOf('script');

export function isScriptFailure(error: unknown): error is Failure {
  return error instanceof Failure && error.problem.kind === 'script';
}

export function hasCode(error: unknown, code: FailureCode): error is Failure {
  return error instanceof Failure && error.problem.code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** One line of the doctor's report. `remedy` is there unless the status is `ok`. */
export interface Diagnosis {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  remedy?: string;
}

/** What the doctor says of a check that threw. `remedy` serves when the error brings none. */
export function failedBy(error: unknown, remedy: string): Omit<Diagnosis, 'name'> {
  const problem = error instanceof Failure ? error.problem : undefined;
  return { status: 'failed', detail: problem?.message ?? messageOf(error), remedy: problem?.remedy || remedy };
}
