import { type ReactNode, useEffect, useState } from 'react';
import { Button } from '../parts/controls';
import { Scroller } from '../parts/scroller';
import { answer, takeOver } from '../state/intents';
import { useOverlay, usePhrases, useStatus } from '../state/store';

/** A press or click that was meant for something else must not land on a request that has just appeared. */
const ARMING_MS = 500;

export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  return armed;
}

/** The approve key works only while this button is showing and armed, and no correction is half written. */
export function ApproveButton({ label }: { label: string }): ReactNode {
  const armed = useArmed();
  const { settings, hotkeyFaults } = useStatus();
  const keyed = useOverlay(({ reply }) => reply.trim() === '') && !hotkeyFaults.approve;
  useEffect(() => {
    if (!armed || !keyed) return undefined;
    return useOverlay.subscribe((now, before) => now.approveKeys !== before.approveKeys && answer({ kind: 'approve' }));
  }, [armed, keyed]);
  return (
    <Button
      look="needs"
      keys={keyed ? settings.hotkeys.approve : undefined}
      aria-disabled={!armed}
      onClick={() => armed && answer({ kind: 'approve' })}
    >
      {label}
    </Button>
  );
}

export function DeclineButton({ label }: { label?: string }): ReactNode {
  const { requests } = usePhrases();
  return <Button onClick={() => answer({ kind: 'decline' })}>{label ?? requests.decline}</Button>;
}

export function TakeOverButton({ look }: { look?: 'link' }): ReactNode {
  const { commands } = usePhrases();
  return (
    <Button look={look} onClick={takeOver}>
      {commands.takeOver}
    </Button>
  );
}

interface Props {
  title: string;
  aside?: string;
  children: ReactNode;
  actions: ReactNode;
}

/** However long its contents, its buttons stay in sight. */
export function Card({ title, aside, children, actions }: Props): ReactNode {
  return (
    <div className="card">
      <div className="row">
        <h3 className="fill">{title}</h3>
        {aside && <span className="quiet one-line">{aside}</span>}
      </div>
      <Scroller label={title}>{children}</Scroller>
      <div className="actions">{actions}</div>
    </div>
  );
}
