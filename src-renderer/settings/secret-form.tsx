import { type ReactNode, useRef, useState } from 'react';
import type { SecretPlace, Secrets } from '../../src-shared/bridge';
import { Button } from '../parts/controls';
import { usePhrases } from '../state/store';

interface Props {
  secrets: Secrets | undefined;
  /** True once it is kept. */
  keep: (place: SecretPlace) => Promise<boolean>;
  /** The fields. */
  children: ReactNode;
}

/** Without a system store that takes it, it says so, and keeps nothing until the person has said where. */
export function SecretForm({ secrets, keep, children }: Props): ReactNode {
  const { settings } = usePhrases();
  const [asking, setAsking] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  const keepIn = (place: SecretPlace): void =>
    void keep(place).then((kept) => {
      setAsking(!kept);
      // Otherwise the emptied fields would be marked as left out.
      if (kept) form.current?.reset();
    });
  return (
    <form
      ref={form}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (secrets?.hasSystemStore) keepIn('system');
        else setAsking(true);
      }}
    >
      <div className="row">
        {children}
        <Button type="submit" disabled={!secrets}>
          {settings.save}
        </Button>
      </div>
      {asking && (
        <div className="card stack">
          <p role="alert">{secrets?.hasSystemStore ? settings.storeRefused : settings.noStore}</p>
          <div className="actions row">
            <Button onClick={() => keepIn('file')}>{settings.inFile}</Button>
            <Button onClick={() => keepIn('memory')}>{settings.inMemory}</Button>
          </div>
        </div>
      )}
    </form>
  );
}
