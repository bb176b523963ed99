import { createHash } from 'node:crypto';
import { type RunEvent, type State, stateSchema } from '../../../src-shared/events';

export const MODEL_FAULTS = ['429', '529', 'cut stream', 'stalled stream', 'refusal'] as const;
export const MACHINE_FAULTS = ['application', 'input process', 'renderer', 'full disk', 'SIGKILL'] as const;
export type Fault = (typeof MODEL_FAULTS)[number] | (typeof MACHINE_FAULTS)[number];
export const STATES = stateSchema.options;

/** The `nth` event of that type in the state, counted over all its visits. */
export type Moment = [type: RunEvent['type'], nth: number];

/** All that is decided about a run beforehand. */
export interface Trial {
  seed: number;
  fault: Fault;
  state: State;
  /** A gesture is struck when the application feels it, and anything else at an event. */
  at: Moment | 'chord' | 'drag';
  /** How long the run goes on between that event and the fault. */
  afterMs: number;
  /** Whether the fault passes by itself, lasts, or is met with a stop. The last needs a run that is waiting. */
  course: 'passes' | 'lasts' | 'stopped';
  word: string;
}

const upTo = (type: RunEvent['type'], count: number) =>
  Array.from({ length: count }, (_, at): Moment => [type, at + 1]);

// Undisturbed, a run goes Init Observe Plan Execute Verify Execute Verify Observe Plan Execute Verify Verify Success Reset Init.
const MOMENTS: Partial<Record<State, Moment[]>> = {
  Init: upTo('state', 2),
  Observe: [...upTo('state', 2), ...upTo('frame', 2)],
  Plan: [...upTo('state', 2), ...upTo('model.started', 2), ...upTo('model.finished', 2)],
  Execute: [...upTo('state', 3), ...upTo('step.started', 5), ...upTo('step.finished', 5)],
  Verify: [...upTo('state', 4), ...upTo('verified', 4), ['model.started', 1]],
};

export const isModelFault = (fault: Fault) => MODEL_FAULTS.some((one) => one === fault);

/** Only Plan and Verify call the model. */
export const canStrike = (fault: Fault, state: State) => !isModelFault(fault) || state === 'Plan' || state === 'Verify';

type Cell = Pick<Trial, 'fault' | 'state'> & Partial<Trial>;

const CELLS: Cell[] = [
  ...STATES.flatMap((state) =>
    [...MODEL_FAULTS, ...MACHINE_FAULTS].filter((fault) => canStrike(fault, state)).map((fault) => ({ fault, state })),
  ),
  ...(['application', 'input process', 'SIGKILL'] as const).flatMap((fault): Cell[] => [
    { fault, state: 'Execute', at: 'chord' },
    { fault, state: 'Execute', at: 'drag' },
    { fault, state: 'Execute' },
  ]),
];

/** So many seeds in a row aim every fault at every state in which it can strike. */
export const ROUND = CELLS.length;

export function trialOf(seed: number): Trial {
  const cell = CELLS[seed % ROUND]!;
  const round = Math.floor(seed / ROUND);
  const random = generator(seed);
  const pick = <T>(choices: readonly T[]) => choices[Math.floor(random() * choices.length)]!;
  const { fault, state } = cell;
  // The input process starts with the first input.
  const moments = (MOMENTS[state] ?? upTo('state', 1)).filter(
    ([, nth]) => fault !== 'input process' || nth > 1 || state === 'Verify' || !MOMENTS[state],
  );
  const at = pick(moments);
  const goesOn = ['Observe', 'Execute'].includes(state) && ['state', 'step.started'].includes(at[0]) && round % 2 === 1;
  return {
    seed,
    at,
    afterMs: goesOn && fault !== 'renderer' ? Math.ceil(random() * 40) : 0,
    course: (['passes', 'lasts', 'stopped'] as const)[round % 3]!,
    // The second is pasted, which takes one more process.
    word: `${pick(['Bolt', 'Größe'])}-${seed}`,
    ...cell,
  };
}

export function titleOf({ seed, fault, state, at, afterMs, course }: Trial) {
  const moment = typeof at === 'string' ? `in mid-${at}` : `${afterMs} ms after ${at[0]} ${at[1]}`;
  const hasCourse = isModelFault(fault) || fault === 'full disk' || fault === 'renderer';
  return [`seed ${seed}: ${fault} in ${state}`, !isModelFault(fault) && moment, hasCourse && course]
    .filter(Boolean)
    .join(', ');
}

/** Neighbouring seeds must give unrelated numbers. */
function generator(seed: number) {
  let drawn = 0;
  return () => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}
