import type { ReactNode } from 'react';
import { DESKTOP } from '../../src-shared/devices';
import { chooseDevice, currentDevice, deviceName, watch } from '../state/devices';
import { currentMode, PALETTE_KEYS } from '../state/offers';
import { update, useOverlay, usePhrases } from '../state/store';
import { Button, IconButton } from './controls';
import { Icon } from './icon';

export function ModeButton(): ReactNode {
  const { commands, modes } = usePhrases();
  const { name } = modes[useOverlay(currentMode)];
  return (
    <Button look="chip" aria-label={commands.mode(name)} onClick={() => update({ palette: 'mode' })}>
      {name}
      <Icon name="down" />
    </Button>
  );
}

export function DeviceButton(): ReactNode {
  const device = useOverlay(currentDevice);
  const name = useOverlay((state) => deviceName(state, device));
  const { devices } = usePhrases();
  return (
    <>
      <Button look="chip" aria-label={devices.chosen(name)} onClick={() => void chooseDevice()}>
        {name}
        <Icon name="down" />
      </Button>
      {device !== DESKTOP && <IconButton icon="screen" label={devices.watch} onClick={() => watch(device)} />}
    </>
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
