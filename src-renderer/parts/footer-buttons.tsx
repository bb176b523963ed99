import type { ReactNode } from 'react';
import { currentMode, PALETTE_KEYS } from '../state/offers';
import { update, useOverlay, usePhrases, useVocabulary } from '../state/store';
import { Button } from './controls';
import { Icon } from './icon';

export function ModeButton(): ReactNode {
  const { name } = useVocabulary().modes[useOverlay(currentMode)];
  const { commands } = usePhrases();
  return (
    <Button look="chip" aria-label={commands.mode(name)} onClick={() => update({ palette: 'mode' })}>
      {name}
      <Icon name="down" />
    </Button>
  );
}

export function PaletteButton(): ReactNode {
  const { commands } = usePhrases();
  return (
    <Button look="plain" keys={PALETTE_KEYS} onClick={() => update({ palette: 'all' })}>
      {commands.all}
    </Button>
  );
}
