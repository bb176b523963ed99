/* oxlint-disable jsx-a11y/prefer-tag-over-role -- a native list cannot be driven from the field above it */
import { type ReactNode, useEffect, useId, useState } from 'react';
import { useOverlay } from '../state/store';

export interface Choice {
  key: string;
  group?: string;
  label: string;
  detail?: string;
  aside?: ReactNode;
  /** Why it cannot be picked. */
  unusable?: string;
  /** The routine that a file dropped on it goes to. */
  routine?: string;
  /** What picking it is called, if not running. */
  verb?: string;
  pick(): void;
}

export interface Chooser {
  id: string;
  choices: Choice[];
  index: number;
  select(index: number): void;
  /** For the field above the list, which keeps the caret while the arrows move through it. */
  field: { 'aria-controls'?: string; 'aria-activedescendant'?: string; onChord(chord: string): boolean };
}

export const isFound = (label: string, query: string): boolean =>
  label.toLowerCase().includes(query.trim().toLowerCase());

/** `first` is what is selected for each new `query`: -1 for nothing. */
export function useChooser(choices: Choice[], query: string, first: number): Chooser {
  const id = useId();
  const [chosen, setChosen] = useState<{ query: string; index: number }>();
  const index = Math.min(chosen?.query === query ? chosen.index : first, choices.length - 1);
  const select = (next: number): void => setChosen({ query, index: next });
  const onChord = (chord: string): boolean => {
    if (choices.length === 0) return false;
    if (chord === 'down') select(Math.min(index + 1, choices.length - 1));
    else if (chord === 'up') select(Math.max(index - 1, Math.min(first, 0)));
    else if (chord === 'enter' && index >= 0) choices[index]?.pick();
    else return false;
    return true;
  };
  const field = {
    'aria-controls': choices.length > 0 ? id : undefined,
    'aria-activedescendant': index < 0 ? undefined : `${id}-${index}`,
    onChord,
  };
  return { id, choices, index, select, field };
}

export function Choices({ chooser, label }: { chooser: Chooser; label: string }): ReactNode {
  const { id, choices, index } = chooser;
  const droppingOn = useOverlay(({ dropping }) => dropping?.routine);
  useEffect(() => {
    document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: 'nearest' });
  }, [id, index]);
  if (choices.length === 0) return null;
  return (
    <div id={id} className="choices" role="listbox" aria-label={label} tabIndex={0}>
      {choices.map((choice, at) => [
        choice.group !== choices[at - 1]?.group && (
          <div key={`group-${choice.key}`} className="choice-group" aria-hidden>
            {choice.group}
          </div>
        ),
        <button
          key={choice.key}
          id={`${id}-${at}`}
          type="button"
          className="choice row"
          role="option"
          tabIndex={-1}
          aria-selected={at === index}
          aria-disabled={choice.unusable ? true : undefined}
          data-routine={choice.routine}
          data-dropping={(choice.routine && choice.routine === droppingOn) || undefined}
          onPointerDown={(event) => event.preventDefault()}
          onClick={() => choice.pick()}
        >
          <span className="one-line">{choice.label}</span>
          <span className="one-line quiet choice-detail">{choice.detail}</span>
          {choice.aside}
          {choice.unusable && <span className="quiet small choice-reason">{choice.unusable}</span>}
        </button>,
      ])}
    </div>
  );
}
