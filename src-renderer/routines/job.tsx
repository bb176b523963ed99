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

export function JobProgress({ job: { total, passed, entered, failed, unknown, row } }: { job: Job }): ReactNode {
  const { job } = usePhrases();
  const done = job.passed(passed, total);
  const counts = [
    (passed > 0 || entered === 0) && done,
    entered > 0 && job.entered(entered, passed > 0 ? undefined : total),
    failed > 0 && job.failed(failed),
    unknown.length > 0 && job.unsure(unknown.length),
  ];
  const text = counts.filter(Boolean).join(' · ');
  return (
    <div className="job">
      <p className="row">
        <span className="fill figures">{text}</span>
        {row !== undefined && <span className="quiet figures">{job.row(row)}</span>}
      </p>
      <progress aria-label={text} value={passed + entered} max={total} />
    </div>
  );
}

/** What became of the rows, and the ways to go on. Those need the order, which only the latest replay still has. */
export function JobEnding({ view, job }: { view: RunView; job: Job }): ReactNode {
  const phrases = usePhrases().job;
  const order = useOverlay(({ replayed }) => (replayed?.runId === view.runId ? replayed.order : undefined));
  const { unknown, doubtful = [], total, passed, entered } = job;
  const each = order?.each;
  const goOn = (redo?: number[]): void => {
    if (order && each) void replay({ ...order, each: { ...each, redo } }, view.device ?? DESKTOP);
  };
  const notice = (rows: number[], words: (named: string, count: number) => string): ReactNode => {
    const named = rows.slice(0, ROWS_NAMED).join(', ') + (rows.length > ROWS_NAMED ? ', …' : '');
    return (
      rows.length > 0 && (
        <Notice message={words(named, rows.length)} tone="needs">
          {each && (
            <Button look="chip" onClick={() => goOn(rows)}>
              {phrases.redo(rows.length)}
            </Button>
          )}
        </Notice>
      )
    );
  };
  return (
    <>
      <JobProgress job={{ ...job, row: undefined }} />
      {notice(unknown, phrases.unknown)}
      {notice(doubtful, phrases.doubtful)}
      <div className="actions row">
        {each && passed + entered + unknown.length < total && (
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
