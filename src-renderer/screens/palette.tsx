import { type ReactNode, useState } from 'react';
import { Choices, useChooser } from '../parts/choices';
import { Keys } from '../parts/controls';
import { Icon } from '../parts/icon';
import { modeOffers, offersOf } from '../state/offers';
import { update, useOverlay, usePhrases } from '../state/store';
import { SearchBar } from './search-bar';

const close = (): void => update({ palette: undefined });

export function Palette(): ReactNode {
  const state = useOverlay();
  const { commands } = usePhrases();
  const [query, setQuery] = useState('');
  const offers = (state.palette === 'mode' ? modeOffers(state) : offersOf(state)).filter(({ label }) =>
    label.toLowerCase().includes(query.trim().toLowerCase()),
  );
  const choices = offers.map((offer) => {
    const chord = offer.keys ?? offer.hotkey;
    return {
      key: offer.label,
      label: offer.label,
      detail: offer.detail,
      aside: offer.current ? (
        <Icon name="check" tone="accent" label={commands.current} />
      ) : (
        chord && <Keys chord={chord} />
      ),
      pick: () => {
        close();
        offer.act();
      },
    };
  });
  const current = state.palette === 'mode' ? offers.findIndex((offer) => offer.current) : 0;
  const chooser = useChooser(choices, query, Math.max(0, current));
  return (
    <>
      <SearchBar label={commands.search} query={query} onQuery={setQuery} field={chooser.field} back={close} />
      <Choices chooser={chooser} label={commands.all} />
      {choices.length === 0 && <p className="empty">{commands.none}</p>}
    </>
  );
}
