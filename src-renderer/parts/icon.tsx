import type { ReactNode } from 'react';

const CIRCLE = 'M4 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0';
const PATHS = {
  check: 'M3.5 8.5l3 3 6-7',
  cross: 'M4 4l8 8M12 4l-8 8',
  question: 'M5.5 6a2.5 2.5 0 1 1 3.8 2.1C8.5 8.6 8 9 8 10M8 12.6v.1',
  warning: 'M8 2.5l6 10.5H2zM8 6.8v2.6M8 11.2v.1',
  circle: CIRCLE,
  dot: CIRCLE,
  half: 'M3 8a5 5 0 1 0 10 0a5 5 0 1 0-10 0M8 3v10M6.7 3.5v9M5.4 4v8M4.1 5.5v5',
  square: 'M4.5 4.5h7v7h-7z',
  plus: 'M8 4v8M4 8h8',
  minus: 'M4 8h8',
  up: 'M4 10l4-4 4 4',
  down: 'M4 6l4 4 4-4',
  left: 'M10 4L6 8l4 4',
  right: 'M6 4l4 4-4 4',
  enlarge: 'M9.5 3H13v3.5M6.5 13H3V9.5M13 3L9.5 6.5M3 13l3.5-3.5',
  redo: 'M12.5 8.5a4.5 4.5 0 1 1-1.6-3.9M11.5 2v3h-3',
  clip: 'M12.5 7.5L8 12a2.8 2.8 0 0 1-4-4l5-5a1.9 1.9 0 0 1 2.7 2.7l-4.9 4.9a.9.9 0 0 1-1.3-1.3L10 4.8',
  screen: 'M2.5 3.5h11v7h-11zM6 13h4',
  app: 'M2.5 3.5h11v9h-11zM2.5 6.5h11',
  globe: 'M2.5 8a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0M2.5 8h11M8 2.5c-3 3-3 8 0 11c3-3 3-8 0-11',
  folder: 'M2.5 3.5h4L8 5.5h5.5v7h-11z',
  file: 'M4 2.5h5l3 3v8H4zM9 2.5v3h3',
  search: 'M3 7a4 4 0 1 0 8 0a4 4 0 1 0-8 0M10 10l3 3',
  clipboard: 'M6 3.5H4v10h8v-10h-2M6 2.5h4V5H6z',
  hash: 'M6.5 3l-1 10M10.5 3l-1 10M3.5 6h9.5M3 10h9.5',
};
export type IconName = keyof typeof PATHS;
export type Tone = 'accent' | 'good' | 'bad' | 'needs' | 'quiet';

/** With a `label` it is read out; without one it only decorates. */
export function Icon({ name, tone, label }: { name: IconName; tone?: Tone; label?: string }): ReactNode {
  return (
    <span className="icon" data-icon={name} data-tone={tone}>
      <svg viewBox="0 0 16 16" aria-hidden>
        <path d={PATHS[name]} />
      </svg>
      {label && <span className="unseen">{label}: </span>}
    </span>
  );
}

export function Ring({ tone = 'accent' }: { tone?: Tone }): ReactNode {
  return <span className="ring" data-tone={tone} />;
}
