import { type ReactNode, useState } from 'react';
import { Choices, isFound, useChooser } from '../parts/choices';
import { Keys } from '../parts/controls';
import { useFetched } from '../parts/fetched';
import { Icon } from '../parts/icon';
import { ask, tell } from '../state/host';
import { deviceOffers, modeOffers, type Offer, offersOf } from '../state/offers';
import { update, useOverlay, usePhrases } from '../state/store';
import { SearchBar } from './bars';

const close = (): void => update({ palette: undefined });

function OfferList({ label, all, first = 0 }: { label: string; all: Offer[] | undefined; first?: number }): ReactNode {
  const { commands } = usePhrases();
  const [query, setQuery] = useState('');
  const offers = (all ?? []).filter((offer) => isFound(offer.label, query));
  const choices = offers.map((offer, index) => {
    const chord = offer.keys ?? offer.hotkey;
    return {
      key: `${index} ${offer.label}`,
      label: offer.label,
      detail: offer.detail,
      unusable: offer.unusable,
      aside: offer.current ? (
        <Icon name="check" tone="accent" label={commands.current} />
      ) : (
        chord && <Keys chord={chord} />
      ),
      pick: () => {
        if (offer.unusable) return;
        close();
        offer.act();
      },
    };
  });
  const chooser = useChooser(choices, query, query ? 0 : Math.max(0, first));
  return (
    <>
      <SearchBar label={label} query={query} onQuery={setQuery} field={chooser.field} back={close} />
      <Choices chooser={chooser} label={commands.all} />
      {all && choices.length === 0 && <p className="empty">{commands.none}</p>}
    </>
  );
}

function Applications({ device }: { device: string }): ReactNode {
  const { devices } = usePhrases();
  const [apps] = useFetched(() => ask('listApps', device));
  const offers = apps
    ?.map(({ id, name }) => ({ label: name, act: () => tell('launchApp', { device, app: id }) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  return <OfferList label={devices.launch} all={offers} />;
}

export function Palette(): ReactNode {
  const state = useOverlay();
  const { commands, devices } = usePhrases();
  const { palette } = state;
  if (palette === 'apps') return <Applications device={state.watching.device} />;
  if (palette === 'all') return <OfferList label={commands.search} all={offersOf(state)} />;
  const offers = palette === 'mode' ? modeOffers(state) : deviceOffers(state);
  const label = palette === 'mode' ? commands.search : devices.choose;
  return <OfferList key={palette} label={label} all={offers} first={offers?.findIndex(({ current }) => current)} />;
}
