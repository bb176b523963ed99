import type { Action } from '../../src-shared/action';
import type { Frame } from '../../src-shared/elements';
import { isSuccess } from '../../src-shared/events';
import { askedStepOf, type RunView, stepsOf, type StepView } from '../../src-shared/view';
import type { Overlay } from './store';

export const NOTHING_INSPECTED = {
  reviewing: undefined,
  hovered: undefined,
  pinned: undefined,
  side: 'action',
  enlarged: false,
  editing: undefined,
} satisfies Partial<Overlay>;

const PILL = 'prefers-pill';
export const prefersPill = (): boolean => localStorage.getItem(PILL) === 'true';
export const preferPill = (prefers: boolean): void => localStorage.setItem(PILL, String(prefers));

/** A run that failed opens on the step that failed, or else on the last one of the subtask that did. */
export function reviewOf(view: RunView): Partial<Overlay> {
  const outcome = view.ending?.outcome;
  // What became of the rows matters more than any one step.
  if (view.job) return NOTHING_INSPECTED;
  if (!outcome || isSuccess(outcome) || outcome === 'stopped' || outcome === 'declined') return NOTHING_INSPECTED;
  const subtask = view.subtasks.find(({ status, result }) => status !== 'done' && result?.status === 'failed');
  const step =
    stepsOf(view).findLast(({ status, result }) => status === 'failed' || result?.status === 'failed') ??
    stepsOf(view).findLast(({ subtaskId }) => subtaskId === subtask?.id);
  return step ? { ...NOTHING_INSPECTED, reviewing: view.runId, pinned: step.id } : NOTHING_INSPECTED;
}

/** What the picture shows. `step` is there when the person chose it. */
interface Pictured {
  frame?: Frame;
  action?: Action;
  step?: StepView;
}

/** The hovered step, else the pinned one, else the one that waits for approval, else the latest. */
export function picturedOf(view: RunView, state: Pick<Overlay, 'hovered' | 'pinned' | 'side' | 'editing'>): Pictured {
  const chosen = state.hovered ?? state.pinned;
  const step = chosen === undefined ? undefined : stepsOf(view).findLast(({ id }) => id === chosen);
  if (step) return { frame: (state.side === 'after' && step.after) || step.before, action: step.action, step };
  const asked = askedStepOf(view);
  if (!asked) return { frame: view.frame, action: view.step?.action };
  const wanted = state.editing?.kind === 'step' ? state.editing.target : undefined;
  const target = view.frame?.marks.find(({ id }) => id === wanted);
  return { frame: view.frame, action: target ? { verb: asked.action.verb, target } : asked.action };
}
