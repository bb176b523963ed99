import type { State } from '../../src-shared/events';

const FROM_ANY_LIVE_STATE = { redirected: 'Observe', 'gave-up': 'Fail', lost: 'Error' } as const;

const TABLE = {
  Init: { ...FROM_ANY_LIVE_STATE, instructed: 'Observe' },
  Observe: { ...FROM_ANY_LIVE_STATE, grounded: 'Plan' },
  Plan: { ...FROM_ANY_LIVE_STATE, 'code-ready': 'Execute', 'held-finished': 'Verify', answered: 'Success' },
  Execute: {
    ...FROM_ANY_LIVE_STATE,
    'goes-on': 'Observe',
    'broke-after-input': 'Observe',
    'broke-before-input': 'Plan',
    'subtask-ended': 'Verify',
  },
  Verify: {
    ...FROM_ANY_LIVE_STATE,
    'next-code-ready': 'Execute',
    'more-to-plan': 'Observe',
    'attempt-failed': 'Observe',
    'more-to-verify': 'Verify',
    verified: 'Success',
    'needs-repair': 'Observe',
  },
  Success: { ended: 'Reset' },
  Fail: { ended: 'Reset' },
  Error: { ended: 'Reset' },
  Reset: { 'cleaned-up': 'Init' },
} as const satisfies Record<State, Record<string, State>>;

/** The triggers that a state's handler may return, so that the compiler holds it to the table. */
export type TriggerOf<S extends State> = keyof (typeof TABLE)[S];

/** What can end a state. Pausing and waiting for approval hold a transition, and are neither states nor triggers. */
export type Trigger = { [S in State]: TriggerOf<S> }[State];
export const TRIGGERS = [...new Set(Object.values(TABLE).flatMap(Object.keys))] as Trigger[];

export function transition(state: State, trigger: Trigger): State {
  const next = (TABLE[state] as Partial<Record<Trigger, State>>)[trigger];
  if (!next) throw new Error(`There is no transition from ${state} on ${trigger}.`);
  return next;
}
