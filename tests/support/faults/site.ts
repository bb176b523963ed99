import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { readSession } from '../../../src-main/devices/freedesktop/session';
import { Connection } from '../../../src-main/devices/x11/connection';
import { pointer } from '../../../src-main/devices/x11/queries';
import { wholeRecord } from '../../../src-main/assistant/resuming';
import { openRuns } from '../../../src-main/storage/runs/run-store';
import type { RunEvent } from '../../../src-shared/events';
import { messageOf } from '../../../src-shared/failure';
import { renderReport } from '../../../src-shared/report';
import { startDesktop } from '../desktop';
import { processesOn } from '../x11';
import type { Aftermath, Opened } from './judge';
import { kill, type Stockroom } from './stockroom';

/** What a killed OSCAR leaves has to notice that first, and a busy machine may keep it waiting. */
const TIDYING_MS = 60_000;
/** A run that has not ended by then never will, and is judged as it stands. A stream may be silent for two minutes. */
export const PATIENCE_MS = 600_000;

export type Site = Awaited<ReturnType<typeof openSite>>;

/** A throw-away desktop for one trial after another. */
export async function openSite() {
  const desktop = await startDesktop({ screen: '1024x640' });
  const x = await Connection.open(readSession(desktop.env).display);

  async function held() {
    const keys = await x.demand('QueryKeymap');
    return { keys: keys.filter(Boolean).length, buttons: (await pointer(x)).buttons };
  }

  const belongsToDesktop = new Set(processesOn(desktop, ''));
  const others = () =>
    processesOn(desktop, '').filter(
      (pid) => !belongsToDesktop.has(pid) && !/DESKTOP_SERVICE=|^$/.test(about(pid, 'environ')),
    );

  return {
    desktop,
    held,
    /** Looks at all that a run has left. */
    async survey(app: Stockroom, home: string, events: RunEvent[], tidyingMs = TIDYING_MS): Promise<Aftermath> {
      const left = () => others().filter((pid) => !app.pids().includes(pid));
      for (const end = Date.now() + tidyingMs; left().length > 0 && Date.now() < end;) await delay(50);
      const processes = left().map((pid) => about(pid, 'cmdline').replaceAll('\0', ' '));
      await app.catchUp();
      const record = await openRecord(home, events[0]?.runId ?? 'none').catch(messageOf);
      return { events, processes, record, held: await held(), received: app.received() };
    },
    /** Ends whatever the last trial started. */
    clear: () => kill(others()),
    async close() {
      x.close();
      await desktop.stop();
    },
  };
}

/** As `oscar runs` and `oscar report` do, without the cost of starting them. */
async function openRecord(home: string, runId: string): Promise<Opened> {
  const runs = openRuns(home);
  const listed = (await runs.list()).find(({ id }) => id === runId);
  const report = renderReport(await runs.read(runId), new Map());
  return { listed, report, events: await wholeRecord(runs, runId) };
}

export function about(pid: number, what: string) {
  try {
    return readFileSync(`/proc/${pid}/${what}`, 'utf8');
  } catch {
    return '';
  }
}
