import type { ReactNode } from 'react';
import type { Subtask } from '../../src-shared/plan';
import type { Request } from '../../src-shared/requests';
import { Icon } from '../parts/icon';
import { Code } from '../run/script';
import { usePhrases } from '../state/store';

/** A subtask that is proposed: its goal, its done-when, and its code folded away. */
export function Proposal({ subtask, was, icon }: { subtask: Subtask; was?: Subtask; icon: ReactNode }): ReactNode {
  const { run } = usePhrases();
  const { goal, doneWhen, code, check } = subtask;
  const script = [code, check && `// ${run.doneWhen(doneWhen.replace(/\s+/g, ' '))}\n${check}`]
    .filter(Boolean)
    .join('\n\n');
  return (
    <li>
      {icon}
      <div className="fill">
        <p>{goal}</p>
        {was?.doneWhen && was.doneWhen !== doneWhen && <del className="quiet">{run.doneWhen(was.doneWhen)}</del>}
        {script ? (
          <details>
            <summary>{doneWhen ? run.doneWhen(doneWhen) : run.code}</summary>
            <Code code={script} />
          </details>
        ) : (
          doneWhen && <p className="quiet">{run.doneWhen(doneWhen)}</p>
        )}
      </div>
    </li>
  );
}

export function PlanChange({ request }: { request: Extract<Request, { kind: 'replan' }> }): ReactNode {
  const { requests } = usePhrases();
  const { removed, added } = request;
  const gone = removed.filter(({ id, goal }) => !added.some((one) => one.id === id && one.goal === goal));
  return (
    <ul className="proposals stack">
      {gone.map(({ id, goal }) => (
        <li key={`removed-${id}`}>
          <Icon name="minus" tone="quiet" label={requests.removed} />
          <del className="quiet">{goal}</del>
        </li>
      ))}
      {added.map((subtask) => {
        const was = removed.find(({ id }) => id === subtask.id);
        const icon =
          was?.goal === subtask.goal ? (
            <Icon name="redo" tone="needs" label={requests.newCode} />
          ) : (
            <Icon name="plus" tone="good" label={requests.added} />
          );
        return <Proposal key={subtask.id} subtask={subtask} was={was} icon={icon} />;
      })}
    </ul>
  );
}
