import { type ReactNode, useState } from 'react';
import { IconButton } from '../parts/controls';
import { useEscape } from '../parts/shortcuts';
import { TopBar } from '../parts/top-bar';
import { picturedOf } from '../state/inspection';
import { shownRunOf, update, useOverlay, usePhrases } from '../state/store';
import { Picture } from './picture';
import { StopButton } from './run-buttons';

const close = (): void => update({ enlarged: false });

export function EnlargedPicture(): ReactNode {
  const state = useOverlay();
  const { picture, commands } = usePhrases();
  const [index, setIndex] = useState<number>();
  useEscape(close);
  const view = shownRunOf(state);
  if (!view) return null;
  const marks = picturedOf(view, state).frame?.marks ?? [];
  return (
    <>
      <TopBar>
        <h2 className="one-line fill">{picture.label}</h2>
        <IconButton icon="left" label={picture.previous} onClick={() => setIndex((index ?? 0) - 1)} />
        <IconButton icon="right" label={picture.next} onClick={() => setIndex((index ?? -1) + 1)} />
        <StopButton />
        <IconButton icon="cross" label={commands.close} onClick={close} />
      </TopBar>
      <Picture view={view} chosen={index === undefined ? undefined : marks.at(index % marks.length)} />
    </>
  );
}
