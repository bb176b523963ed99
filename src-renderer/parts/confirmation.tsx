import type { ReactNode } from 'react';
import { usePhrases } from '../state/store';
import { Button } from './controls';
import { useEscape } from './shortcuts';

interface Props {
  question: string;
  label: string;
  confirm: () => void;
  cancel: () => void;
  takesFocus?: boolean;
}

/** In place of a screen's footer, before something is thrown away. */
export function Confirmation({ question, label, confirm, cancel, takesFocus }: Props): ReactNode {
  const { commands } = usePhrases();
  useEscape(cancel, 1);
  return (
    <footer className="footer">
      <span className="fill" role="alert">
        {question}
      </span>
      <Button ref={takesFocus ? (button) => button?.focus() : undefined} look="plain" keys="escape" onClick={cancel}>
        {commands.cancel}
      </Button>
      <Button look="danger" onClick={confirm}>
        {label}
      </Button>
    </footer>
  );
}
