import { type PropsWithChildren, type ReactNode, useEffect, useRef, useState } from 'react';
import type { RunView } from '../../src-shared/view';
import { Button } from '../parts/controls';
import { Scroller } from '../parts/scroller';
import { useEscape } from '../parts/shortcuts';
import { Evidence } from '../parts/verdicts';
import { update, useOverlay, usePhrases } from '../state/store';
import { PlanList } from './plan-list';
import { Transcript } from './transcript';

/** Any children, the plan and what was said. It follows a live run until the person scrolls or pins a step. */
export function Work({ view, live, children }: PropsWithChildren<{ view: RunView; live: boolean }>): ReactNode {
  const { run } = usePhrases();
  const pinned = useOverlay((state) => state.pinned);
  const [scrolled, setScrolled] = useState(false);
  const list = useRef<HTMLElement>(null);
  const following = live && !scrolled && pinned === undefined;
  const follow = (): void => {
    setScrolled(false);
    update({ pinned: undefined, side: 'action' });
  };
  useEscape(live && !following && follow, 1);

  useEffect(() => {
    if (!following) return;
    const active = view.call?.reply
      ? undefined
      : list.current?.querySelector('[data-standing=active], [data-standing=failed]');
    (active ?? list.current?.lastElementChild)?.scrollIntoView({ block: 'nearest' });
  }, [following, view.subtasks, view.call?.reply, view.messages, view.request]);

  useEffect(() => {
    list.current?.querySelector('.step[aria-pressed=true]')?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, [pinned]);

  return (
    <div className="work">
      <Scroller ref={list} label={run.progress} onWheel={() => setScrolled(true)} onFocus={() => setScrolled(true)}>
        {children}
        <PlanList view={view} live={live} />
        <Transcript view={view} />
        {view.verdicts.map((result, index) => (
          <Evidence key={index} result={result} />
        ))}
      </Scroller>
      {live && !following && (
        <Button look="primary" onClick={follow}>
          {run.backToLive}
        </Button>
      )}
    </div>
  );
}
