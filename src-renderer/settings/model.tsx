import { type ReactNode, useState } from 'react';
import type { SecretPlace } from '../../src-shared/bridge';
import type { Diagnosis } from '../../src-shared/failure';
import { Button } from '../parts/controls';
import { useFetched } from '../parts/fetched';
import { ask, tell } from '../state/host';
import { update, useOverlay, usePhrases, useStatus } from '../state/store';
import { DiagnosisLine } from './checks';
import { Group, TextSetting } from './fields';
import { SecretForm } from './secret-form';

export function ModelSettings(): ReactNode {
  const { settings, commands } = usePhrases();
  const { key } = useStatus();
  const [secrets, reload] = useFetched(() => ask('listSecrets'), key);
  const typed = useOverlay((state) => state.typedKey);
  const [test, setTest] = useState<Diagnosis | 'running'>();
  const keep = async (place: SecretPlace): Promise<boolean> => {
    if (!(await ask('saveKey', { value: typed.trim(), place }))) return false;
    update({ typedKey: '' });
    reload();
    return true;
  };
  const runTest = async (): Promise<void> => {
    setTest('running');
    setTest((await ask('testModel', { apiKey: typed.trim() || undefined }))?.value);
  };
  return (
    <>
      <Group title={settings.key} hint={key === 'environment' ? settings.keyFromEnvironment : undefined}>
        <SecretForm secrets={secrets} keep={keep}>
          <input
            className="fill"
            type="password"
            aria-label={settings.key}
            placeholder={secrets?.key ? settings.kept(settings.places[secrets.key]) : 'sk-ant-…'}
            required
            value={typed}
            onChange={(event) => update({ typedKey: event.target.value })}
          />
          {secrets?.key && <Button onClick={() => tell('deleteKey')}>{commands.delete}</Button>}
        </SecretForm>
        <div className="columns">
          <TextSetting name="model" />
          <TextSetting name="baseUrl" placeholder={settings.ownAddress} />
        </div>
        <div className="row top">
          <Button aria-disabled={test === 'running'} onClick={() => test !== 'running' && void runTest()}>
            {settings.test}
          </Button>
          <div className="fill test-result" aria-live="polite">
            {test === 'running' ? (
              <p className="quiet patient">{settings.checking}</p>
            ) : (
              test && <DiagnosisLine diagnosis={test} />
            )}
          </div>
        </div>
      </Group>
      <Group title={settings.sent} hint={settings.sentText} />
    </>
  );
}
