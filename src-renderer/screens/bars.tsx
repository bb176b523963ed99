import type { PropsWithChildren, ReactNode } from 'react';
import type { Chooser } from '../parts/choices';
import { IconButton } from '../parts/controls';
import { MessageBox } from '../parts/message-box';
import { useEscape } from '../parts/shortcuts';
import { TopBar } from '../parts/top-bar';
import { StopButton } from '../run/run-buttons';
import { usePhrases } from '../state/store';

/** The top of a screen that one comes back from, by its button or with Esc. */
export function BackBar({ back, label, children }: PropsWithChildren<{ back: () => void; label?: string }>): ReactNode {
  const { commands } = usePhrases();
  useEscape(back);
  return (
    <TopBar>
      <IconButton icon="left" label={label ?? commands.back} onClick={back} />
      {children}
      <StopButton />
    </TopBar>
  );
}

interface Props {
  label: string;
  query: string;
  onQuery: (query: string) => void;
  field: Chooser['field'];
  back: () => void;
}

export function SearchBar({ label, query, onQuery, field, back }: Props): ReactNode {
  return (
    <BackBar back={back}>
      <MessageBox
        {...field}
        label={label}
        value={query}
        maxLength={200}
        onChange={onQuery}
        onChord={(chord) => field.onChord(chord) || chord === 'enter'}
      />
    </BackBar>
  );
}
