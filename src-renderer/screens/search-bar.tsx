import type { ReactNode } from 'react';
import type { Chooser } from '../parts/choices';
import { IconButton } from '../parts/controls';
import { MessageBox } from '../parts/message-box';
import { useEscape } from '../parts/shortcuts';
import { TopBar } from '../parts/top-bar';
import { StopButton } from '../run/run-buttons';
import { usePhrases } from '../state/store';

interface Props {
  label: string;
  query: string;
  onQuery: (query: string) => void;
  field: Chooser['field'];
  back: () => void;
}

export function SearchBar({ label, query, onQuery, field, back }: Props): ReactNode {
  const { commands } = usePhrases();
  useEscape(back);
  return (
    <TopBar>
      <IconButton icon="left" label={commands.back} onClick={back} />
      <MessageBox
        {...field}
        label={label}
        value={query}
        maxLength={200}
        onChange={onQuery}
        onChord={(chord) => field.onChord(chord) || chord === 'enter'}
      />
      <StopButton />
    </TopBar>
  );
}
