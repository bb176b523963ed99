import type { ReactNode } from 'react';
import type { RunView } from '../../src-shared/view';
import { seconds } from '../parts/clock';
import { usePhrases } from '../state/store';

const CYCLE = ['Observe', 'Plan', 'Execute', 'Verify'] as const;

/** Where a live run is in its cycle; for a finished one, how long each part took. */
export function StateTrack({ view, live }: { view: RunView; live: boolean }): ReactNode {
  const { run } = usePhrases();
  return (
    <ol className="state-track" aria-label={run.progress} data-tone={view.request ? 'needs' : 'accent'}>
      {CYCLE.map((state) => (
        <li key={state} aria-current={live && view.state === state ? 'step' : undefined}>
          {run.states[state]} {!live && seconds(view.totals.stateMs[state] ?? 0)}
        </li>
      ))}
    </ol>
  );
}
