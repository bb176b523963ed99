import type { PropsWithChildren, ReactNode } from 'react';
import type { HotkeyName } from '../../src-shared/bridge';
import { labelKeys } from '../../src-shared/wording';
import { show } from '../state/intents';
import { type Section, update, useOverlay, usePhrases, useStatus } from '../state/store';
import { Button, Chips, IconButton } from './controls';
import { Icon, type Tone } from './icon';

type Props = PropsWithChildren<{ message: string; remedy?: string; tone: Tone }>;

export function Notice({ message, remedy, tone, children }: Props): ReactNode {
  return (
    <div className="notice">
      <Icon name={tone === 'good' ? 'check' : 'warning'} tone={tone} />
      <p>
        {message} <span className="quiet">{remedy}</span>
      </p>
      {children}
    </div>
  );
}

/** What came of the last thing that the person asked for. */
export function Feedback(): ReactNode {
  const problem = useOverlay((state) => state.problem);
  const note = useOverlay((state) => state.note);
  const { commands } = usePhrases();
  return (
    <div role="alert" className="feedback">
      {problem && (
        <Notice {...problem} tone="bad">
          <IconButton icon="cross" label={commands.close} onClick={() => update({ problem: undefined })} />
        </Notice>
      )}
      {note && <Notice message={note} tone="good" />}
    </div>
  );
}

/** What OSCAR lacks, each with the way to where it is mended. */
export function SetupNotices(): ReactNode {
  const { key, problems, hotkeyFaults, settings, routines } = useStatus();
  const phrases = usePhrases();
  const { failures } = phrases;
  const chords: Partial<Record<HotkeyName, string>> = settings.hotkeys;
  const chordOf = (name: string): string =>
    chords[name as HotkeyName] ??
    routines.find((routine) => name === `routine-${routine.name}`)?.hotkey ??
    settings.savedInstructions[Number(name.replace('saved-', ''))]?.hotkey ??
    '';
  const lacks: [Section, string, string][] = [
    ...problems.map(({ message, remedy }): [Section, string, string] => ['checks', message, remedy]),
    ...Object.keys(hotkeyFaults).map((name): [Section, string, string] => [
      'keys',
      ...(name === 'stop' ? failures.noStopKey : failures.badHotkey(labelKeys(chordOf(name)).join('+'))),
    ]),
  ];
  if (key === 'none') lacks.unshift(['model', ...failures.noKey]);
  return lacks.map(([section, message, remedy], index) => (
    <Notice key={index} message={message} remedy={remedy} tone="needs">
      <Button look="chip" onClick={() => show('settings', section)}>
        {section === 'model' ? phrases.commands.settings : phrases.settings.sections[section]}
      </Button>
    </Notice>
  ));
}

export const fileName = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;

export function Attachments(): ReactNode {
  const attachments = useOverlay((state) => state.attachments);
  if (attachments.length === 0) return null;
  return (
    <div className="attachments">
      <Chips
        names={attachments.map(fileName)}
        remove={(index) => update({ attachments: attachments.toSpliced(index, 1) })}
      />
    </div>
  );
}
