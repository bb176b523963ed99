import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from 'react';
import { useOverlay } from '../state/store';
import { chordOf } from './shortcuts';

interface Props extends Omit<ComponentProps<'textarea'>, 'onChange' | 'onSubmit' | 'onKeyDown'> {
  label: string;
  value: string;
  onChange: (text: string) => void;
  /** Gets each chord, never one that an input method is using. True means that it was dealt with. */
  onChord: (chord: string) => boolean;
}

/** The field that has the caret whenever its screen appears or OSCAR is called. */
export function MessageBox({ label, onChange, onChord, ...rest }: Props): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const opened = useOverlay((state) => state.opened);
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
  }, [opened]);
  return (
    <textarea
      ref={box}
      className="message-box"
      rows={1}
      aria-label={label}
      placeholder={label}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        const chord = chordOf(event.nativeEvent);
        if (chord && onChord(chord)) event.preventDefault();
      }}
      {...rest}
    />
  );
}
