import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { RunEvent } from '../../../src-shared/events';
import { cli, modelEnv } from '../oscar';
import { processesOn } from '../x11';
import { mountDisk } from './disk';
import type { Aftermath, Strike } from './judge';
import { startModel } from './model';
import { isModelFault, type Trial } from './schedule';
import { about, PATIENCE_MS, type Site } from './site';
import { jsonLines, kill, type Received, type Stockroom } from './stockroom';

const DISK_FREED_MS = 300;

const FELT = {
  chord: ({ kind }: Received) => kind === 'ctrl',
  drag: ({ kind, text }: Received) => kind === 'over' && text === 'Floor',
};

/** Starts the built command with its events going to a file, which never lags behind the process as a pipe may. */
function start(env: Record<string, string>, args: string[], nodeFlags: string[] = []) {
  const file = path.join(mkdtempSync(path.join(env.TMPDIR!, 'run-')), 'events');
  const out = openSync(file, 'w');
  const child = spawn(process.execPath, [...nodeFlags, cli, ...args, '--json', '--yes'], {
    env,
    cwd: env.HOME,
    stdio: ['ignore', out, 'inherit'],
    timeout: PATIENCE_MS,
    killSignal: 'SIGABRT',
  });
  closeSync(out);
  const events = (): RunEvent[] => jsonLines(file);
  const isAlive = () => child.exitCode === null && child.signalCode === null;
  return {
    child,
    events,
    isAlive,
    exit: once(child, 'exit').then(
      ([status, signal]): Aftermath['exit'] => status ?? (signal === 'SIGKILL' ? signal : -1),
    ),
    state: () => events().findLast((event) => event.type === 'state')!.state,
    isHalted: () => /^State:\s+T/m.test(about(child.pid!, 'status')),
    /** Gives false if the process ends first. */
    async reaches(holds: () => boolean) {
      while (isAlive() && !holds()) await delay(10);
      return isAlive();
    },
  };
}

/** One trial through `oscar run`, and through `oscar resume` if a kill or a full disk has cut it short. */
export async function tryAtTerminal(site: Site, app: Stockroom, trial: Trial) {
  const { fault, at, course } = trial;
  const { desktop } = site;
  let strike: Strike | undefined;
  const disk = fault === 'full disk' ? await mountDisk() : undefined;
  const model = await startModel(trial, {
    onFault() {
      strike ??= { state: run.state() };
      if (fault === 'stalled stream' && course === 'stopped') void delay(300).then(() => run.child.kill('SIGINT'));
    },
  });
  const home = path.join(disk?.folder ?? mkdtempSync(path.join(desktop.env.TMPDIR!, 'home-')), 'oscar');
  const env = { ...desktop.env, ...modelEnv(model), OSCAR_HOME: home };
  const tripwire = typeof at === 'string' || isModelFault(fault) ? [] : [trial.state, ...at];
  const run = start(
    { ...env, TRIPWIRE: JSON.stringify(tripwire) },
    ['run', `Book in ${trial.word}`],
    ['--require', path.join(import.meta.dirname, 'tripwire.cjs')],
  );

  async function halt() {
    if (!(await run.reaches(typeof at === 'string' ? () => app.received().some(FELT[at]) : run.isHalted))) return false;
    if (trial.afterMs > 0) {
      run.child.kill('SIGCONT');
      await delay(trial.afterMs);
    }
    run.child.kill('SIGSTOP');
    return run.reaches(run.isHalted);
  }

  function inject() {
    if (disk) return disk.fill();
    if (fault === 'application') return app.crash();
    return fault === 'SIGKILL' ? run.child.kill('SIGKILL') : kill(processesOn(desktop, 'input.worker'));
  }

  try {
    if (!isModelFault(fault) && (await halt())) {
      const aimed = { state: run.state(), held: await site.held() };
      if (await inject()) strike = aimed;
      run.child.kill('SIGCONT');
      if (disk && course === 'passes') await delay(DISK_FREED_MS).then(disk.free);
    }
    const exit = await run.exit;
    const first: Aftermath = { ...(await site.survey(app, home, run.events())), exit };
    const isResumed =
      (fault === 'SIGKILL' || disk) && typeof first.record !== 'string' && first.record.listed?.resumable;
    if (!isResumed) return { strike, runs: [first] };
    disk?.free();
    model.behave();
    const sequel = start(env, ['resume']);
    const status = await sequel.exit;
    return { strike, runs: [first, { ...(await site.survey(app, home, sequel.events())), exit: status }] };
  } finally {
    run.child.kill('SIGKILL');
    await disk?.unmount();
    await model.close();
  }
}
