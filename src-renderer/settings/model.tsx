import { type ReactNode, useRef, useState } from 'react';
import type { SecretPlace } from '../../src-shared/bridge';
import type { Diagnosis } from '../../src-shared/failure';
import { DEFAULT_MODEL, type Provider, type Settings } from '../../src-shared/settings';
import { Button } from '../parts/controls';
import { useFetched } from '../parts/fetched';
import { ask, tell } from '../state/host';
import { update, useOverlay, usePhrases, useStatus } from '../state/store';
import { DiagnosisLine } from './checks';
import { Field, Group, RequiredField, Segments } from './fields';
import { SecretForm } from './secret-form';

type Name = 'provider' | 'baseUrl' | 'model' | 'workspaceId' | 'pictures';

export function ModelSettings({ onKept }: { onKept?: () => void }): ReactNode {
  const { settings: phrases, commands } = usePhrases();
  const { key, settings, overridden } = useStatus();
  const { provider, baseUrl, pictures } = settings;
  const [secrets, reload] = useFetched(() => ask('listSecrets'), [key, provider, baseUrl].join());
  const typed = useOverlay((state) => state.typedKey);
  const [test, setTest] = useState<Diagnosis | 'running'>();
  // A key is neither kept nor tried until the latest change is in effect, or it would go to the address before.
  const changed = useRef(Promise.resolve(true));

  const change = (values: Partial<Settings>): void => {
    setTest(undefined);
    changed.current = ask('changeSettings', values).then(Boolean);
  };
  const switchTo = (other: Provider): void => {
    update({ typedKey: '' });
    change({ provider: other, baseUrl: '', model: '', ...(pictures === 'one' && { pictures: 'all' }) });
  };
  const keep = async (place: SecretPlace): Promise<boolean> => {
    if (!(await changed.current) || !(await ask('saveKey', { value: typed.trim(), place }))) return false;
    update({ typedKey: '' });
    reload();
    onKept?.();
    return true;
  };
  const runTest = async (): Promise<void> => {
    setTest('running');
    const reply = (await changed.current) ? await ask('testModel', { apiKey: typed.trim() || undefined }) : undefined;
    setTest(reply?.value);
  };

  const isFixed = (name: Name): boolean => {
    // A workspace that was saved for another address is not in effect either, but can be replaced.
    if (name === 'workspaceId') return overridden.includes(name) && settings.workspaceId !== '';
    // A model and an address are saved for the saved provider only.
    return overridden.includes(name) || (name !== 'pictures' && overridden.includes('provider'));
  };
  const titled = (name: Name): string => (isFixed(name) ? `${phrases[name]} · ${phrases.overridden}` : phrases[name]);
  const field = (name: 'baseUrl' | 'model' | 'workspaceId', placeholder: string): ReactNode => (
    <Field
      key={`${name} ${provider}`}
      label={titled(name)}
      saved={settings[name]}
      placeholder={placeholder}
      readOnly={isFixed(name)}
      spellCheck={false}
      commit={(text) => change({ [name]: text, ...(name === 'workspaceId' && { workspaceAddress: baseUrl }) })}
    />
  );
  const { all, none } = phrases.pictureChoices;
  const isClaude = provider === 'anthropic';
  const keyHint = isClaude ? 'sk-ant-…' : key === 'unneeded' ? phrases.keyUnneeded : 'sk-…';

  return (
    <>
      <section className="stack">
        <div className="columns">
          <div className="field">
            {titled('provider')}
            <Segments
              label={phrases.provider}
              options={phrases.providers}
              value={provider}
              disabled={isFixed('provider')}
              choose={switchTo}
            />
          </div>
          <div className="field">
            {titled('pictures')}
            <Segments
              label={phrases.pictures}
              options={isClaude ? { all, none } : phrases.pictureChoices}
              value={pictures}
              disabled={isFixed('pictures')}
              choose={(chosen) => change({ pictures: chosen })}
            />
          </div>
        </div>
        {!isClaude && <p className="quiet">{phrases.providerHint}</p>}
        <div className="columns">
          {field('baseUrl', phrases.ownAddress[provider])}
          {field('model', isClaude ? DEFAULT_MODEL : phrases.modelName)}
          {isClaude && field('workspaceId', phrases.workspaceHint)}
        </div>
      </section>
      <Group title={phrases.key} hint={key === 'environment' ? phrases.keyFromEnvironment : undefined}>
        <SecretForm key={provider} secrets={secrets} keep={keep}>
          <RequiredField
            type="password"
            label={phrases.key}
            placeholder={secrets?.key ? phrases.kept(phrases.places[secrets.key]) : keyHint}
            value={typed}
            onChange={(event) => update({ typedKey: event.target.value })}
          />
          {secrets?.key && <Button onClick={() => tell('deleteKey')}>{commands.delete}</Button>}
        </SecretForm>
        <div className="row top">
          <Button aria-disabled={test === 'running'} onClick={() => test !== 'running' && void runTest()}>
            {phrases.test}
          </Button>
          <div className="fill test-result" aria-live="polite">
            {test === 'running' ? (
              <p className="quiet patient">{phrases.checking}</p>
            ) : (
              test && <DiagnosisLine diagnosis={test} />
            )}
          </div>
        </div>
      </Group>
      <Group title={phrases.sent} hint={phrases.sentText(pictures !== 'none')} />
    </>
  );
}
