import type { ReactNode } from 'react';
import type { RunView } from '../../src-shared/view';
import { useArmed } from '../parts/clock';
import { Button } from '../parts/controls';
import { stop } from '../state/intents';
import { holdOffer, type Offer } from '../state/offers';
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

/** A click on Pause is itself a use of the mouse, which pauses. That same click must not then resume. */
function ResumeAfterMouse({ offer }: { offer: Offer }): ReactNode {
  const armed = useArmed();
  return (
    <Button look="primary" aria-disabled={!armed} onClick={() => armed && offer.act()}>
      {offer.label}
    </Button>
  );
}

export function HoldButton({ view }: { view: RunView }): ReactNode {
  const offer = holdOffer(overlay(), view);
  if (view.paused === 'mouse') return <ResumeAfterMouse offer={offer} />;
  return (
    <Button look={view.paused && 'primary'} onClick={() => offer.act()}>
      {offer.label}
    </Button>
  );
}
