import type { ReactNode } from 'react';
import type { Diagnosis } from '../../src-shared/failure';
import { Button } from '../parts/controls';
import { useFetched } from '../parts/fetched';
import { Icon } from '../parts/icon';
import { CHECK_SIGNS } from '../parts/verdicts';
import { ask } from '../state/host';
import { usePhrases, useStatus } from '../state/store';

const SIGNS = {
  ok: CHECK_SIGNS.passed,
  failed: CHECK_SIGNS.failed,
  warning: { name: 'warning', tone: 'needs' },
} as const;

export function DiagnosisLine({ diagnosis: { name, status, detail, remedy } }: { diagnosis: Diagnosis }): ReactNode {
  const { diagnoses, checkNames } = usePhrases().settings;
  return (
    <div className="row top">
      <Icon {...SIGNS[status]} label={diagnoses[status]} />
      <p className="fill">
        {checkNames[name] ?? name}
        {detail && <span className="quiet"> · {detail}</span>} {remedy}
      </p>
    </div>
  );
}

/** With `brief`, the checks that passed are only named. */
export function Checks({ brief }: { brief?: boolean }): ReactNode {
  const { settings } = usePhrases();
  const { key, settings: now } = useStatus();
  const choice = [key, now.provider, now.baseUrl, now.model, now.pictures].join();
  const [diagnoses, again] = useFetched(() => ask('diagnose'), choice);
  if (!diagnoses) return <p className="quiet patient">{settings.checking}</p>;
  const passed = diagnoses.filter(({ status }) => brief && status === 'ok');
  const name = passed.map((one) => settings.checkNames[one.name] ?? one.name).join(' · ');
  return (
    <div className="stack">
      {name && <DiagnosisLine diagnosis={{ name, status: 'ok', detail: '' }} />}
      {diagnoses.map((one) => !passed.includes(one) && <DiagnosisLine key={one.name} diagnosis={one} />)}
      {passed.length < diagnoses.length && (
        <div className="actions row">
          <Button onClick={again}>{settings.checkAgain}</Button>
        </div>
      )}
    </div>
  );
}
