import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { Button, Keys } from '../parts/controls';
import { Ring } from '../parts/icon';
import { Feedback } from '../parts/notices';
import { useEscape } from '../parts/shortcuts';
import { TopBar } from '../parts/top-bar';
import { tell } from '../state/host';
import { changeSettings, hide, show } from '../state/intents';
import { useOverlay, usePhrases, useStatus } from '../state/store';
import { Checks } from './checks';
import { Group } from './fields';
import { LanguageChoice } from './general';
import { ModelSettings } from './model';

const START = '[data-look=primary]';

const focus = (selector: string): void => document.querySelector<HTMLElement>(selector)?.focus();

function finish(): void {
  changeSettings({ welcomed: true });
  show('bar');
}

export function Welcome(): ReactNode {
  const { welcome, settings, commands, bar } = usePhrases();
  const { settings: saved, hotkeyFaults, key } = useStatus();
  const unsaved = useOverlay(({ typedKey }) => typedKey !== '');
  const isLeaving = useRef(false);
  // Only at first: later the person is moving through the fields.
  const begin = useEffectEvent(() => focus(key === 'none' ? '[type=password]' : START));
  useEffect(() => begin(), []);
  /** A key that was typed but not saved is saved first, not lost. */
  const start = (): void => {
    isLeaving.current = true;
    if (unsaved) document.querySelector('form')?.requestSubmit();
    else finish();
  };
  useEscape(hide);
  return (
    <>
      <TopBar>
        <Ring />
        <h2 className="fill">{welcome.title}</h2>
        <LanguageChoice />
      </TopBar>
      <Feedback />
      <div className="page stack">
        <div className="stack">
          <p>{welcome.lead}</p>
          {(['open', 'stop'] as const).map((name) => (
            <p key={name} className="row quiet">
              <Keys chord={saved.hotkeys[name]} /> {welcome[name]}
              <span data-tone="bad">{hotkeyFaults[name] && settings.faults[hotkeyFaults[name]]}</span>
            </p>
          ))}
        </div>
        <ModelSettings onKept={() => (isLeaving.current ? finish() : focus(START))} />
        <Group title={settings.sections.checks}>
          <Checks brief />
        </Group>
      </div>
      <footer className="footer">
        <Button onClick={() => tell('startExample')}>{commands.example}</Button>
        <span className="quiet fill">{bar.noModel}</span>
        <Button look="primary" onClick={start}>
          {welcome.start}
        </Button>
      </footer>
    </>
  );
}
