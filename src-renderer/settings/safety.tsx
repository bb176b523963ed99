import { type ReactNode, useState } from 'react';
import { SECRET_NAME, type SecretPlace } from '../../src-shared/bridge';
import { Chips } from '../parts/controls';
import { useFetched } from '../parts/fetched';
import { ask } from '../state/host';
import { changeSettings } from '../state/intents';
import { usePhrases, useStatus } from '../state/store';
import { AddForm, Group, RequiredField, NumberSetting } from './fields';
import { SecretForm } from './secret-form';

const BLANK = { name: '', value: '' };

function NamedSecrets(): ReactNode {
  const { settings } = usePhrases();
  const [secrets, reload] = useFetched(() => ask('listSecrets'));
  const [typed, setTyped] = useState(BLANK);
  const named = secrets?.named ?? [];
  const keep = async (place: SecretPlace): Promise<boolean> => {
    if (!(await ask('saveSecret', { ...typed, place }))) return false;
    setTyped(BLANK);
    reload();
    return true;
  };
  return (
    <Group title={settings.secrets} hint={settings.secretsHint}>
      <Chips
        names={named.map(({ name }) => name)}
        details={named.map(({ place }) => settings.places[place])}
        remove={(index) => void ask('deleteSecret', named[index]?.name ?? '').then(reload)}
      />
      <SecretForm secrets={secrets} keep={keep}>
        <RequiredField
          label={settings.secretName}
          value={typed.name}
          onChange={({ target }) => {
            target.setCustomValidity(SECRET_NAME.test(target.value) ? '' : settings.badSecretName);
            setTyped({ ...typed, name: target.value });
          }}
        />
        <RequiredField
          type="password"
          label={settings.secretValue}
          value={typed.value}
          onChange={({ target }) => setTyped({ ...typed, value: target.value })}
        />
      </SecretForm>
    </Group>
  );
}

export function SafetySettings(): ReactNode {
  const { settings } = usePhrases();
  const { blockedApps } = useStatus().settings;
  return (
    <>
      <Group title={settings.limits} hint={settings.limitsHint}>
        <div className="columns">
          <NumberSetting name="maxCost" step={0.01} />
          <NumberSetting name="maxSteps" />
          <NumberSetting name="maxAttempts" max={20} />
        </div>
      </Group>
      <Group title={settings.blocked} hint={settings.blockedHint}>
        <Chips
          names={blockedApps}
          remove={(index) => changeSettings({ blockedApps: blockedApps.toSpliced(index, 1) })}
        />
        <AddForm
          label={settings.newBlocked}
          add={(app) => changeSettings({ blockedApps: [...new Set([...blockedApps, app])] })}
        />
      </Group>
      <NamedSecrets />
    </>
  );
}
