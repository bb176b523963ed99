import { Failure, type FailureCode } from '../../src-shared/failure';

/** Something that the script, or whoever wrote it, can mend. The script may catch it. */
export function scriptFailure(code: FailureCode, message: string, remedy = ''): Failure {
  return new Failure('script', code, message, remedy);
}

export function isScriptFailure(error: unknown): error is Failure {
  return error instanceof Failure && error.problem.kind === 'script';
}
