import type { ComponentProps, ReactNode } from 'react';

/** A region that scrolls, by keyboard too. */
export function Scroller({ label, ...rest }: ComponentProps<'section'> & { label: string }): ReactNode {
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it takes the arrow keys
  return <section className="scroller stack" aria-label={label} tabIndex={0} {...rest} />;
}
