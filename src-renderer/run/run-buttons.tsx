import type { ReactNode } from 'react';
import type { RunView } from '../../src-shared/view';
import { Button } from '../parts/controls';
import { stop } from '../state/intents';
import { holdOffer } from '../state/offers';
import { overlay, useOverlay, usePhrases } from '../state/store';

/** On every surface for as long as a run is live. */
export function StopButton(): ReactNode {
  const live = useOverlay((state) => state.live);
  const { commands } = usePhrases();
  return (
    live && (
      <Button look="danger" onClick={stop}>
        {commands.stop}
      </Button>
    )
  );
}

export function HoldButton({ view }: { view: RunView }): ReactNode {
  const offer = holdOffer(overlay(), view);
  return (
    <Button look={view.paused && 'primary'} onClick={() => offer.act()}>
      {offer.label}
    </Button>
  );
}
