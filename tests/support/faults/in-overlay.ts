import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { RunEvent, State } from '../../../src-shared/events';
import { WORDING } from '../../../src-shared/wording';
import { launchOverlay, type Overlay, STOP_KEY } from '../overlay';
import { until } from '../until';
import { endingsOf, type Strike } from './judge';
import { startModel } from './model';
import type { Moment, Trial } from './schedule';
import { PATIENCE_MS, type Site } from './site';
import { jsonLines, type Stockroom } from './stockroom';

/** Kills the renderer as the chosen event is about to be sent to it. Resolves once a new page has loaded. */
function crashAt({ app }: Overlay, moment: [State, ...Moment]) {
  return app.evaluateHandle(({ webContents }, [state, type, nth]) => {
    const page = webContents.getAllWebContents()[0]!;
    const send = page.send.bind(page);
    const crash: { state?: State; isBack?: boolean } = {};
    let now: State | undefined;
    let seen = 0;
    page.send = (channel, push: { event?: RunEvent }) => {
      if (push.event?.type === 'state') now = push.event.state;
      if (now === state && push.event?.type === type && ++seen === nth) {
        process.kill(page.getOSProcessId(), 'SIGKILL');
        crash.state = now;
        page.once('did-finish-load', () => (crash.isBack = true));
      }
      send(channel, push);
    };
    return crash;
  }, moment);
}

/** Playwright cannot follow a page through a crash, so the page is read through the host. */
function statusOf({ app }: Overlay): Promise<string> {
  return app.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0]!.executeJavaScript("document.querySelector('main > output')?.textContent ?? ''"),
  );
}

/** One trial in the real Electron app, whose renderer is killed. */
export async function tryInOverlay(site: Site, app: Stockroom, trial: Trial) {
  const { desktop } = site;
  const crashed = () => crash.jsonValue();
  // The verdict is withheld from a run that is to be stopped, so that only the stop key can end it.
  let isWaiting = false;
  const isStopped = trial.course === 'stopped' && ['Observe', 'Plan', 'Execute'].includes(trial.state);
  const model = await startModel(trial, {
    beforeVerdict: async () => (isStopped ? new Promise(() => (isWaiting = true)) : undefined),
  });
  rmSync(path.join(desktop.home, '.oscar'), { recursive: true, force: true });
  const overlay = await launchOverlay(desktop, { model, settings: { mode: 'auto' } });
  const crash = await crashAt(overlay, [trial.state, ...(trial.at as Moment)]);
  const recorded = (): RunEvent[] => {
    const runs = path.join(overlay.home, 'runs');
    try {
      return jsonLines(path.join(runs, readdirSync(runs)[0]!, 'events.jsonl')).slice(1);
    } catch {
      return [];
    }
  };

  let strike: Strike | undefined;
  let status = '';
  try {
    await overlay.summon();
    await overlay.page.locator('main[data-surface=bar] textarea:focus').waitFor();
    await overlay.type('Book it in');
    await overlay.press('Return');
    if (isStopped) {
      await until(() => isWaiting, PATIENCE_MS);
      await overlay.press(STOP_KEY);
    }
    await until(() => endingsOf(recorded()).length > 0, PATIENCE_MS);
    const { state } = await crashed();
    strike = state && { state };
    await until(async () => !state || (await crashed()).isBack === true);
    const wanted = WORDING.en.outcomes[endingsOf(recorded())[0]!.outcome];
    for (const end = Date.now() + 60_000; !status.includes(wanted) && Date.now() < end; await delay(200))
      status = (await overlay.isShowing()) ? await statusOf(overlay) : '';
  } finally {
    await overlay.quit();
    await model.close();
  }
  const found = await site.survey(app, overlay.home, recorded());
  return { strike, runs: [{ ...found, overlay: status }] };
}
