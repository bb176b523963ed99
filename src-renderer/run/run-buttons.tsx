import type { ReactNode } from 'react';
import type { RunView } from '../../src-shared/view';
import { ArmedButton, Button } from '../parts/controls';
import { stop } from '../state/intents';
import { pauseOffer } from '../state/offers';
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

export function PauseButton({ view }: { view: RunView }): ReactNode {
  const offer = pauseOffer(overlay(), view);
  // A click on Pause is itself a use of the mouse, which pauses. That same click must not then resume.
  const Shown = view.paused === 'mouse' ? ArmedButton : Button;
  return (
    <Shown look={view.paused && 'primary'} onClick={() => offer.act()}>
      {offer.label}
    </Shown>
  );
}
