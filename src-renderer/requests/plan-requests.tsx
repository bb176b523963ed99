import type { ReactNode } from 'react';
import type { RunView } from '../../src-shared/view';
import { Button } from '../parts/controls';
import { Icon } from '../parts/icon';
import { CHECK_SIGNS } from '../parts/verdicts';
import { editPlan } from '../state/intents';
import { useOnlyAsks, usePhrases } from '../state/store';
import { ApproveButton, Card, DeclineButton, type RequestProps, TakeOverButton } from './card';
import { PlanChange, Proposal } from './plan-change';

function PlanActions({ view }: { view: RunView }): ReactNode {
  const { requests } = usePhrases();
  const onlyAsks = useOnlyAsks();
  return (
    <>
      <ApproveButton label={requests.approve} />
      {view.model && !onlyAsks && <Button onClick={editPlan}>{requests.edit}</Button>}
      <TakeOverButton />
      <DeclineButton />
    </>
  );
}

export function PlanRequest({ view, request }: RequestProps<'plan'>): ReactNode {
  const { requests } = usePhrases();
  return (
    <Card title={requests.plan} actions={<PlanActions view={view} />}>
      <ol className="proposals stack">
        {request.subtasks.map((subtask) => (
          <Proposal
            key={subtask.id}
            subtask={subtask}
            icon={<Icon name={subtask.status === 'done' ? 'check' : 'circle'} tone="quiet" />}
          />
        ))}
      </ol>
    </Card>
  );
}

export function ReplanRequest({ view, request }: RequestProps<'replan'>): ReactNode {
  const { requests, check } = usePhrases();
  const { evidence, reason, attempt, maxAttempts } = request;
  const kept = request.subtasks.filter(({ status }) => status === 'done').length;
  const failing = view.subtasks.find(({ status }) => status !== 'done');
  return (
    <>
      <ul className="proposals stack">
        {kept > 0 && (
          <li className="quiet">
            <Icon {...CHECK_SIGNS.passed} />
            {requests.kept(kept)}
          </li>
        )}
        {evidence && (
          <li>
            <Icon {...CHECK_SIGNS[evidence.status]} />
            <div className="fill">
              <p className="two-lines">{failing?.goal}</p>
              <p className="quiet small few-lines">{check(evidence)}</p>
            </div>
          </li>
        )}
      </ul>
      <Card
        title={requests.replan}
        aside={requests.attempt(attempt, maxAttempts)}
        actions={<PlanActions view={view} />}
      >
        {reason && <p className="prose">{reason}</p>}
        <PlanChange request={request} />
      </Card>
    </>
  );
}
