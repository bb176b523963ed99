import { Origins } from './origins';
import { TypedFields } from './typed-fields';
import type { DecimalMark } from './input/numbers';

/** What the verbs remember from one step of a run to the next, and from one script to the next. */
export class Memory {
  readonly origins = new Origins();
  readonly typed = new TypedFields();
  /** The decimal mark that a sheet took last, by its window. */
  readonly decimalMarks = new Map<string, DecimalMark>();
}
