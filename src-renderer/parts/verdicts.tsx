import type { ReactNode } from 'react';
import { isSuccess, type Outcome } from '../../src-shared/events';
import type { CheckResult } from '../../src-shared/plan';
import { usePhrases } from '../state/store';
import { Icon, type IconName, type Tone } from './icon';

interface Sign {
  name: IconName;
  tone: Tone;
}

export const CHECK_SIGNS: Record<CheckResult['status'], Sign> = {
  passed: { name: 'check', tone: 'good' },
  failed: { name: 'cross', tone: 'bad' },
  unknown: { name: 'question', tone: 'needs' },
};

/** Only what was verified is green. Without an outcome the run was cut off. */
export function signOf(outcome: Outcome | undefined): Sign {
  if (outcome === 'verified') return CHECK_SIGNS.passed;
  if (outcome === 'unverified') return CHECK_SIGNS.unknown;
  if (outcome === 'partly-done') return { name: 'half', tone: 'needs' };
  if (!outcome || outcome === 'stopped' || outcome === 'declined') return { name: 'square', tone: 'quiet' };
  return isSuccess(outcome) ? { name: 'check', tone: 'quiet' } : CHECK_SIGNS.failed;
}

export function OutcomeTag({ outcome }: { outcome: Outcome | undefined }): ReactNode {
  const { status, outcomes } = usePhrases();
  const sign = signOf(outcome);
  return (
    <span className="tag" data-tone={sign.tone}>
      <Icon {...sign} />
      {outcome ? outcomes[outcome] : status.cutOff}
    </span>
  );
}

export function Evidence({ result }: { result: CheckResult }): ReactNode {
  const { run, checks, methods, alreadyHeld } = usePhrases();
  const sign = CHECK_SIGNS[result.status];
  return (
    <div className="evidence">
      <p className="tag" data-tone={sign.tone}>
        <Icon {...sign} />
        {checks[result.status]}
        <span className="quiet">· {methods[result.method]}</span>
      </p>
      <dl>
        <dt>{run.expected}</dt>
        <dd>{result.expected}</dd>
        <dt>{run.observed}</dt>
        <dd>{result.observed}</dd>
      </dl>
      {result.alreadyHeld && <p className="quiet">{alreadyHeld}</p>}
    </div>
  );
}
