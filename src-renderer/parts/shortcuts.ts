import { useEffect, useEffectEvent } from 'react';
import { formatChord, type Modifier, MODIFIERS, parseChord } from '../../src-shared/keys';
import { tell } from '../state/host';
import { offersOf, PALETTE_KEYS } from '../state/offers';
import { overlay, update } from '../state/store';
import { useWindowEvent } from './window-event';

const NUDGE = 32;
const NUDGES: Record<string, { x: number; y: number }> = {
  'alt+left': { x: -NUDGE, y: 0 },
  'alt+right': { x: NUDGE, y: 0 },
  'alt+up': { x: 0, y: -NUDGE },
  'alt+down': { x: 0, y: NUDGE },
};

export function modifiersOf(event: Pick<KeyboardEvent, 'ctrlKey' | 'altKey' | 'shiftKey' | 'metaKey'>): Modifier[] {
  const held = { ctrl: event.ctrlKey, alt: event.altKey, shift: event.shiftKey, super: event.metaKey };
  return MODIFIERS.filter((modifier) => held[modifier]);
}

/** The press as `formatChord` writes it. Undefined for a modifier alone, and for a key that an input method uses. */
export function chordOf(event: KeyboardEvent): string | undefined {
  // 229 is the press that ends a composition, which some systems deliver after `isComposing` has turned false.
  if (event.isComposing || event.keyCode === 229) return undefined;
  // Shift turns 1 into !, and a Cyrillic layout turns K into Л.
  const engraved = /^[a-z]$/i.test(event.key) ? undefined : /^(?:Digit|Key)(.)$/.exec(event.code)?.[1];
  try {
    const { key } = parseChord((engraved ?? event.key).toLowerCase());
    return key && formatChord({ modifiers: modifiersOf(event), key });
  } catch {
    return undefined;
  }
}

const levels: { depth: number; stepBack(): void }[] = [];

/** Esc steps back one level: the deepest that is showing. A screen is at depth 0. */
export function useEscape(stepBack: (() => void) | false, depth = 0): void {
  const latest = useEffectEvent(() => stepBack && stepBack());
  const active = stepBack !== false;
  useEffect(() => {
    if (!active) return undefined;
    const level = { depth, stepBack: () => latest() };
    levels.push(level);
    return () => void levels.splice(levels.indexOf(level), 1);
  }, [active, depth]);
}

function actionFor(chord: string): (() => void) | undefined {
  const nudge = NUDGES[chord];
  if (nudge) {
    return () => {
      tell('move', nudge);
      tell('rememberPlace');
    };
  }
  const deepest = levels.toSorted((a, b) => a.depth - b.depth).at(-1);
  if (chord === 'escape') return () => deepest?.stepBack();
  if (chord === PALETTE_KEYS) return () => update(({ palette }) => ({ palette: palette ? undefined : 'all' }));
  const offer = offersOf(overlay()).find(({ keys }) => keys === chord);
  if (!offer) return undefined;
  return () => {
    update({ palette: undefined });
    offer.act();
  };
}

export function useShortcuts(): void {
  useWindowEvent('keydown', (event) => {
    const chord = event.defaultPrevented ? undefined : chordOf(event);
    const action = chord && actionFor(chord.replace(/^super\+/, 'ctrl+'));
    if (!action) return;
    event.preventDefault();
    action();
  });
}
