import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { Connection } from '../../../src-main/devices/x11/connection';
import { pointer } from '../../../src-main/devices/x11/queries';
import type { RunEvent } from '../../../src-shared/events';
import { startDesktop } from '../desktop';
import { oscar } from '../oscar';
import { processesOn } from '../x11';
import type { Aftermath } from './judge';
import { kill, type Stockroom } from './stockroom';

/** What a killed OSCAR leaves has to notice that first, and a busy machine may keep it waiting. */
const TIDYING_MS = 15_000;

export type Site = Awaited<ReturnType<typeof openSite>>;

/** A throw-away desktop for one trial after another. */
export async function openSite() {
  const desktop = await startDesktop({ screen: '1024x640' });
  const x = await Connection.open(desktop.env);

  async function held() {
    const keys = await x.demand<Buffer>((reply) => x.client.QueryKeymap(reply));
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
    /** Looks at all that a run has left, with OSCAR's own commands for the record. */
    async survey(app: Stockroom, env: Record<string, string>, events: RunEvent[]): Promise<Aftermath> {
      const left = () => others().filter((pid) => !app.pids().includes(pid));
      for (const end = Date.now() + TIDYING_MS; left().length > 0 && Date.now() < end;) await delay(50);
      const processes = left().map((pid) => about(pid, 'cmdline').replaceAll('\0', ' '));
      const runId = events[0]?.runId ?? 'none';
      const [runs, report] = await Promise.all([
        oscar(env, ['runs', '--json']),
        oscar(env, ['report', runId, '-o', '-']),
      ]);
      const line = runs.stdout.split('\n').find((one) => one.includes(`"id":"${runId}"`));
      return {
        events,
        processes,
        held: await held(),
        received: app.received(),
        listed: runs.status === 0 && line ? JSON.parse(line) : undefined,
        report: report.status === 0 ? report.stdout : undefined,
      };
    },
    /** Ends whatever the last trial started. */
    clear: () => kill(others()),
    async close() {
      x.close();
      await desktop.stop();
    },
  };
}

export function about(pid: number, what: string) {
  try {
    return readFileSync(`/proc/${pid}/${what}`, 'utf8');
  } catch {
    return '';
  }
}
