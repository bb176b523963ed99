import type { z } from 'zod';
import type { Effect } from '../../src-shared/action';
import type { VerbContext } from './context';

/** One call of the script API. Each file in verbs/ has one as its default export, and is found by that alone. */
export interface Verb<Args extends unknown[] = unknown[]> {
  /** As a script calls it: `click`, or `files.read`. */
  name: string;
  /** Its place in the typings and the prompt. Without one it comes last. */
  order?: number;
  /** As TypeScript, after the name. */
  signature: string;
  /** For people and for the model. */
  doc: string;
  /** What it is for. A verb that does more than read a window, an application or a file is refused in a check. */
  effects: readonly Effect[];
  /** How many of its first arguments are targets. So are the options `into` and `near`, wherever they stand. */
  targets?: number;
  /** It may wait long, so the checks of the work are looked at meanwhile. */
  waits?: boolean;
  /** Without it, the arguments come as they are, and a null is not taken for one that was left out. */
  args?: z.ZodType<Args>;
  /** What it gives goes to the script, as JSON. */
  run(context: VerbContext, args: Args): unknown;
}

/** Gives `run` the types of `args`. */
export function defineVerb<Args extends unknown[] = unknown[]>(verb: Verb<Args>): Verb<Args> {
  return verb;
}

export function touches({ effects }: Verb, ...places: Effect['on'][]): boolean {
  return effects.some(({ on }) => places.includes(on));
}

/** An `input` acts on the device, through the gate. A `look` only reads there, and is what a check rests on. */
export function kindOf({ effects }: Verb): 'input' | 'look' | 'other' {
  const outside = effects.filter(({ on }) => on !== 'journal' && on !== 'notes' && on !== 'log');
  if (outside.length === 0) return 'other';
  return outside.every(({ kind }) => kind === 'reads') ? 'look' : 'input';
}
