import type { ReactNode } from 'react';
import { useNow } from '../parts/clock';
import { IconButton } from '../parts/controls';
import { Ring } from '../parts/icon';
import { TopBar } from '../parts/top-bar';
import { setSmall } from '../state/intents';
import { useOverlay, usePhrases } from '../state/store';
import { headlineOf, positionOf } from './headline';
import { PauseButton, StopButton } from './run-buttons';

export function Pill(): ReactNode {
  const state = useOverlay();
  const { commands, run } = usePhrases();
  const now = useNow(true);
  const view = state.turns.at(-1);
  if (!view) return null;
  const { text, tone } = headlineOf(state, view, now);
  const inPlan = view.subtasks.length > 1 && run.position(...positionOf(view));
  const position = view.job ? run.position(view.job.passed + view.job.entered, view.job.total) : inPlan;
  return (
    <TopBar>
      <Ring tone={tone} />
      <span className="one-line">{text}</span>
      <span className="quiet fill figures">{!view.paused && position}</span>
      <IconButton icon="down" label={commands.expand} onClick={() => setSmall(false)} />
      {view.paused && <PauseButton view={view} />}
      <StopButton />
    </TopBar>
  );
}
