import { type ReactNode, useState } from 'react';
import type { Mark } from '../../src-shared/elements';
import { askedStepOf, type RunView } from '../../src-shared/view';
import { LivePreview } from '../devices/live-preview';
import { useNow } from '../parts/clock';
import { IconButton } from '../parts/controls';
import { picturedOf } from '../state/inspection';
import { type Side, update, useOverlay, usePhrases } from '../state/store';
import { ScreenView } from './screen-view';

const SIDES: Side[] = ['before', 'action', 'after'];

/** The live screen, or the step that the person is looking at. */
export function Picture({ view, chosen }: { view: RunView; chosen?: Mark }): ReactNode {
  const state = useOverlay();
  const { picture, commands } = usePhrases();
  const { live, side, allMarks, enlarged, editing } = state;
  const now = useNow(live);
  const { frame, action, step } = picturedOf(view, state);
  const [isLost, setLost] = useState(false);
  // A step that waits for approval is judged by the frame that it was chosen on.
  if (live && view.device && !step && !askedStepOf(view) && !enlarged && !isLost) {
    return <LivePreview device={view.device} action={action} onProblem={() => setLost(true)} />;
  }
  if (!frame) {
    return (
      <div className="picture">
        <p className="picture-note">{picture.waiting}</p>
      </div>
    );
  }
  const pick = (mark: Mark): void => update({ editing: { ...editing, kind: 'step', target: mark.id } });
  return (
    <div className="picture" data-side={step ? side : 'action'}>
      <ScreenView
        runId={view.runId}
        frame={frame}
        action={action}
        allMarks={allMarks !== enlarged || editing?.kind === 'step'}
        whole={enlarged}
        chosen={chosen}
        onPick={editing?.kind === 'step' && action?.target ? pick : undefined}
      />
      <div className="picture-tools">
        {step &&
          SIDES.map((one) => (
            <button
              key={one}
              type="button"
              aria-pressed={one === side}
              disabled={one === 'after' && !step.after}
              onClick={() => update({ side: one })}
            >
              {picture.sides[one]}
            </button>
          ))}
        {!step && live && (
          <span className="figures">{picture.age(Math.floor((now - (view.frameAt ?? now)) / 1000))}</span>
        )}
        <IconButton
          icon="hash"
          label={picture.marks}
          aria-pressed={allMarks !== enlarged}
          onClick={() => update({ allMarks: !allMarks })}
        />
        {!enlarged && <IconButton icon="enlarge" label={commands.enlarge} onClick={() => update({ enlarged: true })} />}
      </div>
    </div>
  );
}
