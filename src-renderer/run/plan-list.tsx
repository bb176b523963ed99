import type { ReactNode } from 'react';
import { askedStepOf, type RunView } from '../../src-shared/view';
import { describeAction } from '../../src-shared/wording';
import { Button } from '../parts/controls';
import { PlanChange } from '../requests/plan-change';
import { command, editPlan } from '../state/intents';
import { canEditPlan, hasGrants, widenedOf } from '../state/offers';
import { usePhrases } from '../state/store';
import { positionOf } from './headline';
import { SubtaskRow } from './subtask-row';

export function PlanList({ view, live }: { view: RunView; live: boolean }): ReactNode {
  const { run, requests } = usePhrases();
  if (view.subtasks.length + view.dropped.length === 0) return null;
  const step = askedStepOf(view) ?? view.step;
  return (
    <section className="stack">
      <div className="row quiet">
        <h3 className="fill">{run.plan}</h3>
        {live && canEditPlan(view) && (
          <Button look="link" onClick={editPlan}>
            {requests.edit}
          </Button>
        )}
        {live && <span className="figures">{run.position(...positionOf(view))}</span>}
      </div>
      <ol className="stack">
        {view.subtasks.map((subtask) => (
          <SubtaskRow
            key={subtask.id}
            subtask={subtask}
            live={live}
            line={step?.subtaskId === subtask.id ? step.line : undefined}
          />
        ))}
        {view.dropped.map((subtask) => (
          <SubtaskRow key={subtask.id} subtask={subtask} live={false} dropped />
        ))}
      </ol>
      {view.exchanges.map(
        ({ requestId, request: asked, answer }) =>
          asked.kind === 'replan' &&
          answer?.kind === 'approve' && (
            <details key={requestId}>
              <summary className="one-line">{run.replanned(asked.reason)}</summary>
              <PlanChange request={asked} />
            </details>
          ),
      )}
    </section>
  );
}

export function Grants({ view }: { view: RunView }): ReactNode {
  const { run, commands, language } = usePhrases();
  if (!hasGrants(view)) return null;
  const lines = view.grants.map(({ verb, target, text }) => {
    // A grant to type covers any text.
    const { line, status } = describeAction({ verb, target, text }, language);
    return verb === 'type' ? status : line;
  });
  const widened = widenedOf(view);
  if (widened) lines.push(run.everyStepOf(widened.goal));
  return (
    <div className="notice grants">
      <p className="two-lines">
        <span className="quiet">{run.allowed}</span> {lines.join(' · ')}
      </p>
      <Button look="chip" onClick={() => command({ type: 'revoke-grants' })}>
        {commands.revoke}
      </Button>
    </div>
  );
}
