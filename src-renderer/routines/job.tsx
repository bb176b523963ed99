import type { ReactNode } from 'react';
import { DESKTOP } from '../../src-shared/devices';
import type { Job } from '../../src-shared/routines';
import type { RunView } from '../../src-shared/view';
import { Button } from '../parts/controls';
import { Notice } from '../parts/notices';
import { tell } from '../state/host';
import { replay } from '../state/routines';
import { useOverlay, usePhrases } from '../state/store';

const ROWS_NAMED = 12;

export function JobProgress({ job: { total, passed, failed, unknown, row } }: { job: Job }): ReactNode {
  const { job } = usePhrases();
  const done = job.passed(passed, total);
  const counts = [done, failed > 0 && job.failed(failed), unknown.length > 0 && job.unsure(unknown.length)];
  return (
    <div className="job">
      <p className="row">
        <span className="fill figures">{counts.filter(Boolean).join(' · ')}</span>
        {row !== undefined && <span className="quiet figures">{job.row(row)}</span>}
      </p>
      <progress aria-label={done} value={passed} max={total} />
    </div>
  );
}

/** What became of the rows, and the ways to go on. Those need the order, which only the latest replay still has. */
export function JobEnding({ view, job }: { view: RunView; job: Job }): ReactNode {
  const phrases = usePhrases().job;
  const order = useOverlay(({ replayed }) => (replayed?.runId === view.runId ? replayed.order : undefined));
  const { unknown, total, passed } = job;
  const each = order?.each;
  const goOn = (redo?: number[]): void => {
    if (order && each) void replay({ ...order, each: { ...each, redo } }, view.device ?? DESKTOP);
  };
  const rows = unknown.slice(0, ROWS_NAMED).join(', ') + (unknown.length > ROWS_NAMED ? ', …' : '');
  return (
    <>
      <JobProgress job={{ ...job, row: undefined }} />
      {unknown.length > 0 && (
        <Notice trouble={{ message: phrases.unknown(rows, unknown.length), remedy: '' }} tone="needs">
          {each && (
            <Button look="chip" onClick={() => goOn(unknown)}>
              {phrases.redo(unknown.length)}
            </Button>
          )}
        </Notice>
      )}
      <div className="actions">
        {each && passed + unknown.length < total && (
          <Button look="primary" onClick={() => goOn()}>
            {phrases.resume}
          </Button>
        )}
        <Button title={job.results} onClick={() => tell('openResults', view.runId)}>
          {phrases.results}
        </Button>
      </div>
    </>
  );
}
