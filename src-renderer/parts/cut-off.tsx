import type { ReactNode } from 'react';
import type { RunSummary } from '../../src-shared/events';
import { reopen, resume } from '../state/intents';
import { update, useOverlay, usePhrases } from '../state/store';
import { Button, IconButton } from './controls';
import { Icon } from './icon';

/** After a crash, the offer to go on with the latest run. */
export function CutOff({ latest }: { latest: RunSummary | undefined }): ReactNode {
  const { commands, history, run } = usePhrases();
  const declined = useOverlay((state) => state.declinedResuming);
  if (!latest?.resumable || latest.outcome || latest.id === declined) return null;
  return (
    <div className="notice">
      <Icon name="warning" tone="needs" />
      <p className="two-lines">
        {run.wasCutOff} <span className="quiet">{latest.instruction}</span>
      </p>
      <Button look="chip" onClick={() => void reopen(latest.id)}>
        {history.open}
      </Button>
      <Button look="chip" onClick={() => resume(latest.id)}>
        {commands.resume}
      </Button>
      <IconButton icon="cross" label={commands.close} onClick={() => update({ declinedResuming: latest.id })} />
    </div>
  );
}
