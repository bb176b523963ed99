import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type Access, accessSchema, type Permit, type Place } from '../../src-shared/permit';
import { describeNone, labelPlace } from '../../src-shared/wording/permit';
import { Button, IconButton } from '../parts/controls';
import { Icon, type IconName } from '../parts/icon';
import { useEscape } from '../parts/shortcuts';
import { tell } from '../state/host';
import { command } from '../state/intents';
import { usePhrases, useStatus } from '../state/store';

/** A longer list is folded to its last places, which are the newest. */
const MAX_UNFOLDED = 4;

const ICONS: Record<Place['kind'], IconName> = {
  app: 'app',
  site: 'globe',
  folder: 'folder',
  file: 'file',
  window: 'screen',
  search: 'search',
  clipboard: 'clipboard',
};

function Chip({ place, remove }: { place: Place; remove?: () => void }): ReactNode {
  const { permit: words, commands, language } = usePhrases();
  const label = labelPlace(place, language, useStatus().home);
  return (
    <li className="place">
      <Icon name={ICONS[place.kind]} tone="quiet" label={words.kinds[place.kind]} />
      <bdi>{label}</bdi>
      {remove && <IconButton icon="cross" label={commands.remove(label)} onClick={remove} />}
    </li>
  );
}

function NewPlace({ access, close }: { access: Access; close: () => void }): ReactNode {
  const { permit: words, commands } = usePhrases();
  const [text, setText] = useState('');
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  useEscape(close, 2);
  const add = (): void => {
    if (text.trim()) command({ type: 'widen-permit', access, entry: text.trim() });
    close();
  };
  return (
    <form className="row tight" action={add}>
      <input
        ref={field}
        className="fill"
        aria-label={words.add[access]}
        placeholder={words.entry}
        value={text}
        maxLength={4096}
        spellCheck={false}
        onPointerDown={() => tell('takeKeyboard')}
        onChange={(event) => setText(event.target.value)}
      />
      <Button look="chip" type="submit">
        {words.addButton}
      </Button>
      <IconButton icon="cross" label={commands.cancel} onClick={close} />
    </form>
  );
}

function Places({ permit, access, live }: { permit: Permit; access: Access; live: boolean }): ReactNode {
  const { permit: words, language } = usePhrases();
  const [isUnfolded, setUnfolded] = useState(false);
  const [isAdding, setAdding] = useState(false);
  const addButton = useRef<HTMLButtonElement>(null);
  const places = permit[access];
  const isLong = places.length > MAX_UNFOLDED;
  const shown = isLong && !isUnfolded ? places.slice(1 - MAX_UNFOLDED) : places;
  // The focus would otherwise go with the control that had it.
  const keepFocus = (): void => addButton.current?.focus({ preventScroll: true });
  const remove = (place: Place): void => {
    command({ type: 'narrow-permit', place });
    keepFocus();
  };
  const open = (): void => {
    tell('takeKeyboard');
    setAdding(true);
  };
  const close = (): void => {
    setAdding(false);
    keepFocus();
  };
  return (
    <>
      <span className="quiet" aria-hidden>
        {words.may[access]}
      </span>
      <ul aria-label={words.may[access]}>
        {places.length === 0 && <li className="quiet">{describeNone(permit, access, language)}</li>}
        {shown.map((place) => (
          <Chip key={JSON.stringify(place)} place={place} remove={live ? () => remove(place) : undefined} />
        ))}
        {isLong && (
          <li className="fold">
            <Button look="link" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
              {isUnfolded ? words.fewer : words.more(places.length - shown.length)}
            </Button>
          </li>
        )}
      </ul>
      <span>{live && <IconButton ref={addButton} icon="plus" label={words.add[access]} onClick={open} />}</span>
      {isAdding && <NewPlace access={access} close={close} />}
    </>
  );
}

/** Where the run may read and change. While it is live, places can be removed and added. */
export function PermitChips({ permit, live }: { permit: Permit | undefined; live: boolean }): ReactNode {
  const { title } = usePhrases().permit;
  if (!permit) return null;
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it takes the arrow keys when it scrolls
    <section className="permit" aria-label={title} tabIndex={live ? undefined : 0}>
      {accessSchema.options.map((access) => (
        <Places key={access} permit={permit} access={access} live={live} />
      ))}
    </section>
  );
}
