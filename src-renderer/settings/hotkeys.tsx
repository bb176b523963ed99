import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import type { HotkeyName } from '../../src-shared/bridge';
import type { Routine } from '../../src-shared/routines';
import { IconButton, Keys } from '../parts/controls';
import { chordOf } from '../parts/shortcuts';
import { tell } from '../state/host';
import { changeSettings, saveInstruction } from '../state/intents';
import { addressOf } from '../state/routines';
import { usePhrases, useStatus } from '../state/store';
import { AddForm, Group } from './fields';

interface Props {
  name: HotkeyName;
  label: string;
  chord: string | undefined;
  bind: (chord: string) => void;
  children?: ReactNode;
}

function HotkeyRow({ name, label, chord, bind, children }: Props): ReactNode {
  const { settings } = usePhrases();
  const fault = useStatus().hotkeyFaults[name];
  const [recording, setRecording] = useState(false);
  useEffect(() => {
    if (!recording) return undefined;
    tell('recordHotkey', true);
    return () => tell('recordHotkey', false);
  }, [recording]);
  const hear = (event: KeyboardEvent): void => {
    const pressed = recording ? chordOf(event.nativeEvent) : undefined;
    if (!pressed || pressed === 'tab' || pressed === 'shift+tab') return;
    event.preventDefault();
    setRecording(false);
    if (pressed !== 'escape') bind(pressed);
  };
  const idle = chord ? <Keys chord={chord} /> : settings.noKey;
  return (
    <li className="row">
      <div className="fill">
        <p className="one-line">{label}</p>
        <p role="alert" className="small" data-tone="bad">
          {fault && settings.faults[fault]}
        </p>
      </div>
      <button
        type="button"
        className="button hotkey"
        aria-pressed={recording}
        onClick={() => setRecording(!recording)}
        onBlur={() => setRecording(false)}
        onKeyDown={hear}
      >
        <span className="unseen">{settings.rebind(label)} </span>
        {recording ? settings.recording : idle}
      </button>
      {children}
    </li>
  );
}

export function RoutineHotkey({ routine, label }: { routine: Routine; label: string }): ReactNode {
  const { commands, routines } = usePhrases();
  const bind = (hotkey: string | null): void => tell('changeRoutine', { routine: addressOf(routine), hotkey });
  return (
    <HotkeyRow name={`routine-${routine.name}`} label={label} chord={routine.hotkey} bind={bind}>
      {routine.hotkey && (
        <IconButton icon="cross" label={commands.remove(routines.hotkey)} onClick={() => bind(null)} />
      )}
    </HotkeyRow>
  );
}

export function HotkeySettings(): ReactNode {
  const { settings: phrases, bar, commands, routines } = usePhrases();
  const keyed = useStatus().routines.filter(({ hotkey }) => hotkey);
  const { hotkeys, savedInstructions: saved } = useStatus().settings;
  return (
    <>
      <ul className="stack">
        {(['open', 'pause', 'stop', 'approve'] as const).map((name) => (
          <HotkeyRow
            key={name}
            name={name}
            label={phrases.hotkeys[name]}
            chord={hotkeys[name]}
            bind={(chord) => changeSettings({ hotkeys: { ...hotkeys, [name]: chord } })}
          />
        ))}
      </ul>
      {keyed.length > 0 && (
        <Group title={routines.title}>
          <ul className="stack">
            {keyed.map((routine) => (
              <RoutineHotkey key={routine.name} routine={routine} label={routine.name} />
            ))}
          </ul>
        </Group>
      )}
      <Group title={bar.saved}>
        <ul className="stack">
          {saved.map(({ text, hotkey }, index) => (
            <HotkeyRow
              key={index}
              name={`saved-${index}`}
              label={text}
              chord={hotkey}
              bind={(chord) => changeSettings({ savedInstructions: saved.with(index, { text, hotkey: chord }) })}
            >
              <IconButton
                icon="cross"
                label={commands.remove(text)}
                onClick={() => changeSettings({ savedInstructions: saved.toSpliced(index, 1) })}
              />
            </HotkeyRow>
          ))}
        </ul>
        <AddForm label={phrases.newInstruction} add={saveInstruction} />
      </Group>
    </>
  );
}
