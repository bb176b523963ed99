import type { Bridge, CallInput, CallName, CallResult } from '../../src-shared/bridge';
import { update } from './store';

declare global {
  interface Window {
    oscar: Bridge;
  }
}

type Input<N extends CallName> = undefined extends CallInput<N> ? [] : [CallInput<N>];

/** A problem is shown to the person, and the result is then undefined. */
export async function ask<N extends CallName>(
  name: N,
  ...[input]: Input<N>
): Promise<{ value: CallResult<N> } | undefined> {
  const reply = await window.oscar.call(name, input as CallInput<N>);
  if ('value' in reply) return reply;
  update({ problem: reply.problem });
  return undefined;
}

export function tell<N extends CallName>(name: N, ...input: Input<N>): void {
  void ask(name, ...input);
}
