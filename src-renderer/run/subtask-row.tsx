import { memo, type ReactNode, useState } from 'react';
import { isShownDone, type SubtaskView } from '../../src-shared/view';
import { Icon } from '../parts/icon';
import { CHECK_SIGNS } from '../parts/verdicts';
import { useOverlay, usePhrases } from '../state/store';
import { Code, Script } from './script';

const SIGNS = {
  pending: { name: 'circle', tone: 'quiet' },
  active: { name: 'dot', tone: 'accent' },
  done: CHECK_SIGNS.passed,
  failed: CHECK_SIGNS.failed,
  dropped: { name: 'minus', tone: 'quiet' },
} as const;

function standingOf({ status, result, scripts }: SubtaskView, live: boolean): keyof typeof SIGNS {
  if (status !== 'active' || (live && scripts.at(-1)?.check?.status !== 'failed')) return status;
  return result?.status === 'failed' ? 'failed' : 'pending';
}

interface Props {
  subtask: SubtaskView;
  live: boolean;
  dropped?: boolean;
  /** The line of its script that is running or waits for approval. */
  line?: number;
}

export const SubtaskRow = memo(function SubtaskRow({ subtask, live, dropped, line }: Props): ReactNode {
  const { run, check, checks } = usePhrases();
  const { goal, doneWhen, scripts, items, result } = subtask;
  const holdsPin = useOverlay(
    ({ pinned }) => pinned !== undefined && scripts.some(({ steps }) => steps.some(({ id }) => id === pinned)),
  );
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? holdsPin;
  const standing = dropped ? 'dropped' : standingOf(subtask, live);
  // A subtask can be done without a check that passed, and then it is not green.
  const unproven = subtask.isDisputed ? CHECK_SIGNS.unknown : { ...SIGNS.done, tone: 'quiet' as const };
  const sign = standing === 'done' && !isShownDone(subtask) ? unproven : SIGNS[standing];
  const code = scripts.at(-1)?.code ?? subtask.code;
  const having = (wanted: string): number => items.filter(({ status }) => status === wanted).length;
  const [passed, entered] = [having('passed'), having('entered')];
  const troubled = items.filter(({ status }) => status === 'failed' || status === 'unknown');
  return (
    <li className="subtask" data-standing={standing}>
      <button type="button" className="subtask-goal" aria-expanded={open} onClick={() => setToggled(!open)}>
        <Icon {...sign} label={subtask.isDisputed ? run.lists.uncertain : run.subtask[standing]} />
        <span className="fill">{goal}</span>
        <Icon name={open ? 'up' : 'down'} tone="quiet" />
      </button>
      <div className="subtask-body stack">
        {!open && result && standing !== 'active' && <p className="quiet two-lines">{check(result)}</p>}
        {(passed > 0 || (items.length > 0 && entered === 0)) && <p className="quiet">{run.items(passed)}</p>}
        {entered > 0 && <p className="quiet">{run.entered(entered)}</p>}
        {!open && standing === 'active' && code && <Code code={code} line={line} excerpt />}
        {open && (
          <>
            {troubled.map(({ key, status }) => (
              <p key={key} className="quiet">
                {key} · {checks[status === 'failed' ? 'failed' : 'unknown']}
              </p>
            ))}
            {doneWhen && <p className="quiet">{run.doneWhen(doneWhen)}</p>}
            {scripts.length === 0 && code && <Code code={code} />}
            {scripts.map((script, index) => (
              <div key={index} className="stack">
                {scripts.length > 1 && <p className="quiet">{run.script(index + 1)}</p>}
                <Script script={script} />
              </div>
            ))}
          </>
        )}
      </div>
    </li>
  );
});
