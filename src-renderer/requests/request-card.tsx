import type { ReactNode } from 'react';
import { describeAction, formatCost } from '../../src-shared/wording';
import { Evidence } from '../parts/verdicts';
import { answer } from '../state/intents';
import { usePhrases } from '../state/store';
import { ApproveButton, Card, DeclineButton, type RequestProps, TakeOverButton } from './card';
import { PlanRequest, ReplanRequest } from './plan-requests';
import { StepRequest } from './step-request';

export function RequestCard({ view, request }: RequestProps): ReactNode {
  const { requests, language } = usePhrases();
  const choice = (yes: string, no: string, between?: ReactNode): ReactNode => (
    <>
      <ApproveButton label={yes} />
      {between}
      <DeclineButton label={no} />
    </>
  );
  switch (request.kind) {
    case 'plan':
      return <PlanRequest view={view} request={request} />;
    case 'replan':
      return <ReplanRequest view={view} request={request} />;
    case 'step':
      return <StepRequest view={view} request={request} />;
    case 'question': {
      const actions = (
        <>
          <TakeOverButton />
          <DeclineButton label={requests.end} />
        </>
      );
      return (
        <Card title={requests.question} actions={actions}>
          <p className="prose">{request.text}</p>
          {request.options.map((text, index) => (
            <button key={index} type="button" className="option" onClick={() => answer({ kind: 'reply', text })}>
              {text}
            </button>
          ))}
        </Card>
      );
    }
    case 'loop':
      return (
        <Card title={requests.loop} actions={choice(requests.goOn, requests.end, <TakeOverButton />)}>
          <p>{describeAction(request.step.action, language).line}</p>
        </Card>
      );
    case 'confirm':
      return (
        <Card title={requests.confirm} actions={choice(requests.isDone, requests.notDone)}>
          <Evidence result={request.result} />
        </Card>
      );
    case 'limit': {
      const amount = (value: number): string => (request.limit === 'cost' ? formatCost(value) : String(value));
      return (
        <Card title={requests.limit[request.limit]} actions={choice(requests.more, requests.end)}>
          <p>{requests.used(amount(request.used), amount(request.cap))}</p>
        </Card>
      );
    }
  }
}
