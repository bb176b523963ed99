import { Failure } from '../../../src-shared/failure';
import type { Place } from '../../../src-shared/permit';

/** A look or an input has come to a place that may not be read. Its message reaches the model, so it names no site. */
export class Outside extends Failure {
  constructor(
    readonly place: Place,
    app: string,
  ) {
    const message = `What ${app} shows there is outside the permit, so it was neither read nor given input.`;
    super('script', 'not-allowed', message, 'A subtask’s code that goes there asks the user. A check cannot.');
  }
}
