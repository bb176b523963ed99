import { type ReactNode, useState } from 'react';
import type { RunView } from '../../src-shared/view';
import { summaryOf } from '../../src-shared/wording/endings';
import { Button } from '../parts/controls';
import { Icon } from '../parts/icon';
import { Notice } from '../parts/notices';
import { CHECK_SIGNS, OutcomeTag } from '../parts/verdicts';
import { deleteTurn, exportRun, review, show, start } from '../state/intents';
import { canBeRoutine } from '../state/offers';
import { addressOf, openRoutine, routineNamed, saveRoutine } from '../state/routines';
import { useOverlay, usePhrases, useStatus, useVocabulary } from '../state/store';

const LISTS = [
  ['done', { name: 'check', tone: 'quiet' }],
  ['uncertain', CHECK_SIGNS.unknown],
  ['remaining', { name: 'circle', tone: 'quiet' }],
] as const;

/** The answer, how it was checked, and what was and was not done. */
export function Ending({ view }: { view: RunView }): ReactNode {
  const { run, commands } = usePhrases();
  const vocabulary = useVocabulary();
  const { language } = useStatus();
  const { ending } = view;
  if (!ending) return null;
  // One verified subtask would only repeat the instruction.
  const lists = view.job || (ending.outcome === 'verified' && ending.done.length < 2) ? [] : LISTS;
  // The last line of a job's summary is the tally, which is shown in its own way.
  const summary = view.job ? summaryOf(view, language)?.replace(/\n?.*$/, '') : summaryOf(view, language);
  const verdict = view.verdicts.at(-1);
  return (
    <div className="stack">
      {ending.problem ? (
        <Notice trouble={ending.problem} tone="bad">
          {ending.problem.kind !== 'script' && (
            <Button
              look="chip"
              onClick={() => show('settings', ending.problem?.kind === 'device' ? 'checks' : 'model')}
            >
              {commands.settings}
            </Button>
          )}
        </Notice>
      ) : (
        summary && <p className="prose">{summary}</p>
      )}
      {verdict && (
        <p className="quiet small">
          {run.judged(vocabulary.checks[verdict.status], vocabulary.methods[verdict.method], verdict.observed)}
        </p>
      )}
      <ul className="outcome-list">
        {lists.flatMap(([list, sign]) =>
          ending[list].map((goal, index) => (
            <li key={`${list}-${index}`}>
              <Icon {...sign} />
              <span className="fill">{goal}</span>
              {ending.outcome !== 'verified' && <span className="quiet figures">{run.lists[list]}</span>}
            </li>
          )),
        )}
      </ul>
    </div>
  );
}

export function EarlierActions({ view }: { view: RunView }): ReactNode {
  const { run } = usePhrases();
  return (
    <div className="row">
      <OutcomeTag outcome={view.ending?.outcome} />
      <Button look="link" onClick={() => review(view.runId)}>
        {run.review}
      </Button>
    </div>
  );
}

export function EndingActions({ view, reviewing }: { view: RunView; reviewing: boolean }): ReactNode {
  const { run, commands, history, routines } = usePhrases();
  const routine = useOverlay((state) => routineNamed(state, view.routine ?? state.savedAs[view.runId]));
  const saving = useOverlay((state) => state.saving);
  const [asking, setAsking] = useState(false);
  const outcome = view.ending?.outcome;
  const worked = outcome === 'verified';
  const retryable = !worked && outcome !== 'answered' && view.model !== undefined;
  if (asking) {
    return (
      <div className="actions">
        <span className="fill" role="alert">
          {history.confirm}
        </span>
        <Button look="danger" onClick={() => void deleteTurn(view.runId)}>
          {commands.delete}
        </Button>
        <Button onClick={() => setAsking(false)}>{commands.cancel}</Button>
      </div>
    );
  }
  return (
    <div className="actions">
      {routine && <Button onClick={() => openRoutine(addressOf(routine))}>{routines.open}</Button>}
      {!routine && canBeRoutine(view) && (
        <Button look="primary" aria-disabled={saving} onClick={() => void saveRoutine(view.runId)}>
          {saving ? routines.saving : routines.save}
        </Button>
      )}
      {retryable && (
        <Button look="primary" onClick={() => void start(view.instruction, view.runId, view.attachments)}>
          {run.again}
        </Button>
      )}
      <Button onClick={() => review(reviewing ? undefined : view.runId)}>
        {reviewing ? run.hideSteps : run.review}
      </Button>
      <span className="fill" />
      <Button look="plain" onClick={() => void exportRun(view.runId)}>
        {commands.export}
      </Button>
      <Button look="plain" onClick={() => setAsking(true)}>
        {commands.delete}
      </Button>
    </div>
  );
}
