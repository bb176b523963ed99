import type { ComponentProps, ReactNode } from 'react';
import { labelKeys } from '../../src-shared/wording';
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

export function Chips({
  items,
  remove,
}: {
  items: { text: string; label: string }[];
  remove: (index: number) => void;
}): ReactNode {
  return (
    <ul className="chips">
      {items.map(({ text, label }, index) => (
        <li key={`${index}:${text}`}>
          <span className="one-line">{text}</span>
          <IconButton icon="cross" label={label} onClick={() => remove(index)} />
        </li>
      ))}
    </ul>
  );
}
