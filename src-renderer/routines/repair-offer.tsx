import type { ReactNode } from 'react';
import type { Repair, Routine } from '../../src-shared/routines';
import { Button } from '../parts/controls';
import { Card } from '../requests/card';
import { settleRepairs } from '../state/routines';
import { usePhrases } from '../state/store';

/** The lines that differ, less their common indentation. A subtask is short, and its goal says where they are. */
function Change({ repair }: { repair: Repair }): ReactNode {
  const [before, after] = [repair.old, repair.new].map((text) => text.split('\n').map((line) => line.trim()));
  const only = (lines: string[] = [], others: string[] = []): string[] => {
    const first = lines.findIndex((line, index) => line !== others[index]);
    const last = lines.findLastIndex((line, index) => line !== others[index + others.length - lines.length]);
    return first < 0 ? [] : lines.slice(first, last + 1);
  };
  return (
    <div className="stack">
      <p>{repair.goal}</p>
      <pre className="code change">
        {only(before, after).map((line, index) => (
          <del key={index}>{line}</del>
        ))}
        {only(after, before).map((line, index) => (
          <ins key={index}>{line}</ins>
        ))}
      </pre>
    </div>
  );
}

export function RepairOffer({ routine }: { routine: Routine | undefined }): ReactNode {
  const { routines } = usePhrases();
  if (!routine?.repairs.length) return null;
  const actions = (
    <>
      <Button look="needs" onClick={() => void settleRepairs(routine, 'accept')}>
        {routines.accept}
      </Button>
      <Button onClick={() => void settleRepairs(routine, 'reject')}>{routines.reject}</Button>
    </>
  );
  return (
    <Card title={routines.repaired} actions={actions}>
      {routine.repairs.map((repair, index) => (
        <Change key={index} repair={repair} />
      ))}
      <p className="quiet small">{routines.repairHint}</p>
    </Card>
  );
}
