import type { ReactNode } from 'react';
import { useOverlay } from '../state/store';
import { headlineOf } from './headline';

/** Tells a screen reader what the run is doing. It outlives the surfaces, as a live region must. */
export function Announcer(): ReactNode {
  const text = useOverlay((state) => {
    const view = state.turns.at(-1);
    return view && headlineOf(state, view, view.updatedAt).text;
  });
  return <output className="unseen">{text}</output>;
}
