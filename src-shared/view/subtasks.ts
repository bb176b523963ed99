import type { EventOf } from '../events';
import type { Subtask } from '../plan';
import type { RunView, ScriptView, StepView, SubtaskView } from '.';

type Plan = Pick<RunView, 'subtasks' | 'dropped'>;

export function inSubtask(view: Plan, id: number, edit: (subtask: SubtaskView) => Partial<SubtaskView>): Plan {
  const within = (list: SubtaskView[]): SubtaskView[] =>
    list.some((one) => one.id === id) ? list.map((one) => (one.id === id ? { ...one, ...edit(one) } : one)) : list;
  return { subtasks: within(view.subtasks), dropped: within(view.dropped) };
}

export function inScript(view: Plan, subtaskId: number, edit: (script: ScriptView) => Partial<ScriptView>): Plan {
  return inSubtask(view, subtaskId, ({ scripts }) => {
    const last = scripts.at(-1);
    return last ? { scripts: scripts.with(-1, { ...last, ...edit(last) }) } : {};
  });
}

export function withPlan(view: RunView, plan: readonly Subtask[]): Plan {
  const known = [...view.dropped, ...view.subtasks];
  return {
    subtasks: plan.map((subtask) => {
      const old = known.find(({ id }) => id === subtask.id);
      const { scripts = [], items = [], result, isDisputed } = old ?? {};
      const modelMs = old?.code === subtask.code ? old?.modelMs : view.callMs;
      return { ...subtask, scripts, items, result, isDisputed, modelMs };
    }),
    dropped: known.filter(({ id, scripts }) => scripts.length > 0 && !plan.some((subtask) => subtask.id === id)),
  };
}

export function withFrame(view: RunView, { frame, at, timings }: EventOf<'frame'>): Partial<RunView> {
  const waiting = new Set(view.unpictured.map(({ id }) => id));
  const picture = (script: ScriptView): ScriptView =>
    script.steps.findLast(({ id }) => waiting.has(id))
      ? { ...script, steps: script.steps.map((step) => (waiting.has(step.id) ? { ...step, after: frame } : step)) }
      : script;
  const plan = [...new Set(view.unpictured.map(({ subtaskId }) => subtaskId))].reduce<Plan>(
    (before, id) => inSubtask(before, id, ({ scripts }) => ({ scripts: scripts.map(picture) })),
    { subtasks: view.subtasks, dropped: view.dropped },
  );
  return { ...plan, frame, frameAt: at, frameTimings: timings, unpictured: [] };
}

export function withStep(view: RunView, event: EventOf<'step.started' | 'step.finished'>): Partial<RunView> {
  const begun = view.step?.id === event.step.id ? view.step : undefined;
  const startedAt = begun?.startedAt ?? event.at;
  const finished = event.type === 'step.finished' ? event : undefined;
  const step: StepView = {
    ...event.step,
    status: finished?.status ?? 'running',
    result: finished?.result,
    startedAt,
    durationMs: event.at - startedAt,
    before: begun?.before ?? view.frame,
    timings: begun ? begun.timings : view.frameTimings,
  };
  return {
    ...inScript(view, step.subtaskId, ({ steps }) => ({ steps: begun ? steps.with(-1, step) : [...steps, step] })),
    step,
    unpictured: finished ? [...view.unpictured, event.step] : view.unpictured,
    totals: { ...view.totals, steps: view.totals.steps + (finished ? 0 : 1) },
  };
}
