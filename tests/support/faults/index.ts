import { tryAtTerminal } from './at-terminal';
import { tryInOverlay } from './in-overlay';
import { type Aftermath, breaches, endingsOf, type Strike } from './judge';
import type { Trial } from './schedule';
import type { Site } from './site';
import { openStockroom } from './stockroom';

export interface Result {
  trial: Trial;
  /** Missing if the fault never struck. */
  strike?: Strike;
  /** Of the run, and then of its resumption. */
  outcomes: string[];
  breaches: string[];
  runs: Aftermath[];
}

/** Runs the job once with the trial's fault, and judges what is left. */
export async function runTrial(site: Site, trial: Trial): Promise<Result> {
  try {
    const app = await openStockroom(site.desktop);
    const { strike, runs } = await (trial.fault === 'renderer' ? tryInOverlay : tryAtTerminal)(site, app, trial);
    const outcomes = runs.map(({ events }) => endingsOf(events)[0]?.outcome ?? 'interrupted');
    const found = runs.flatMap((run) => breaches(trial.word, run));
    return { trial, strike, runs, outcomes, breaches: strike ? found : ['The fault never struck.', ...found] };
  } finally {
    await site.clear();
  }
}

/** What a failed trial should show. */
export function storyOf({ runs, breaches: found }: Result) {
  const told = runs.flatMap(({ events }) =>
    events.flatMap((event) => {
      if (event.type === 'state') return event.state;
      if (event.type === 'step.finished') return `(${event.step.action.verb} ${event.status})`;
      if (event.type === 'verified' && event.result.status !== 'passed') return `(${event.result.observed})`;
      if (event.type === 'notice') return `(${event.text})`;
      return event.type === 'run.ended' ? `${event.outcome}: ${event.summary}\n` : [];
    }),
  );
  const received = runs.at(-1)?.received.filter(({ kind }) => !['over', 'text', 'caught up'].includes(kind));
  return `${found.join(' ')}\n${told.join(' ')}\nReceived: ${received?.map(({ kind, text }) => `${kind} ${text}`.trim()).join(', ')}`;
}
