import type { ComponentProps, ReactNode } from 'react';
import { labelKeys } from '../../src-shared/wording';
import { usePhrases } from '../state/store';
import { useArmed } from './clock';
import { Icon, type IconName } from './icon';

const SYMBOLS: Record<string, string> = { Enter: '↵', Escape: 'Esc' };

export function Keys({ chord }: { chord: string }): ReactNode {
  const labels = labelKeys(chord).map((key) => SYMBOLS[key] ?? key);
  return <kbd>{labels.join(' ')}</kbd>;
}

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'primary' | 'needs' | 'danger' | 'chip' | 'plain' | 'link';
  keys?: string;
}

export function Button({ look, keys, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className="button" data-look={look} {...rest}>
      <span className="one-line">{children}</span>
      {keys && (
        <span aria-hidden>
          <Keys chord={keys} />
        </span>
      )}
    </button>
  );
}

/** It cannot be pressed in the first moment after it appears. */
export function ArmedButton({ onClick, ...rest }: ButtonProps): ReactNode {
  const armed = useArmed();
  return <Button aria-disabled={!armed} onClick={armed ? onClick : undefined} {...rest} />;
}

export function IconButton({
  icon,
  label,
  ...rest
}: ComponentProps<'button'> & { icon: IconName; label: string }): ReactNode {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

interface ChipsProps {
  names: string[];
  /** Shown after each name. */
  details?: string[];
  remove: (index: number) => void;
}

export function Chips({ names, details, remove }: ChipsProps): ReactNode {
  const { commands } = usePhrases();
  return (
    <ul className="chips">
      {names.map((name, index) => (
        <li key={`${index}:${name}`}>
          <span className="one-line">{details ? `${name} · ${details[index]}` : name}</span>
          <IconButton icon="cross" label={commands.remove(name)} onClick={() => remove(index)} />
        </li>
      ))}
    </ul>
  );
}
