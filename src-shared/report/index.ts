import { isSuccess, type Outcome, type RunEvent } from '../events';
import { type RunView, viewOf } from '../view';
import { formatCost, formatDuration } from '../wording';
import { titleOf } from '../wording/endings';
import { evidence, facts, icon, type Tone, words } from './evidence';
import { chooseFrames, Gallery } from './gallery';
import { type Content, markup, type Markup } from './markup';
import { permitSection } from './permit-section';
import { planSection } from './plan-section';
import { STYLE } from './style';
import { timelineSection } from './timeline-section';

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const HEADLINE_LENGTH = 200;

/** The ids of the frames that `renderReport` will show. */
export function framesOfReport(events: RunEvent[]): string[] {
  const view = viewOfRecord(events);
  return view ? chooseFrames(view).map(({ id }) => id) : [];
}

/** A run as one HTML file that has no script and loads nothing. `frames` holds JPEGs by id; any may be missing. */
export function renderReport(events: RunEvent[], frames: Map<string, Uint8Array>): string {
  const view = viewOfRecord(events);
  const title = Array.from(view?.instruction ?? 'an empty record').slice(0, 80);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>OSCAR: ${title}</title>
<style>${STYLE}</style>
</head>
<body>
${view ? body(view, new Gallery(chooseFrames(view), frames)) : markup`<main><h1>Nothing was recorded of this run</h1></main>`}
</body>
</html>
`.source;
}

/** The report, with those of its pictures that the store still has. */
export async function renderStoredRun(
  runs: { frame(runId: string, frameId: string): Promise<Uint8Array | undefined> },
  runId: string,
  events: RunEvent[],
): Promise<string> {
  const frames = new Map<string, Uint8Array>();
  for (const frameId of framesOfReport(events)) {
    const jpeg = await runs.frame(runId, frameId);
    if (jpeg) frames.set(frameId, jpeg);
  }
  return renderReport(events, frames);
}

/** A record that has lost its first line is still worth reading. */
function viewOfRecord(events: RunEvent[]): RunView | undefined {
  const [first] = events;
  if (!first) return undefined;
  const { runId, at } = first;
  const unknown = { instruction: '', mode: 'guarded' as const, conversationId: '', attachments: [] };
  return viewOf(events) ?? viewOf([{ type: 'run.started', runId, at, ...unknown }, ...events]);
}

function body(view: RunView, gallery: Gallery): Markup {
  const { instruction, totals, frame } = view;
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = totals.usage;
  const count = (number: number): string => number.toLocaleString('en');
  const started = new Date(view.at).toUTCString().replace('GMT', 'UTC');
  return markup`<main>
<p class="brand">OSCAR · ${started}</p>
<h1 class="text${instruction.length > HEADLINE_LENGTH && ' long'}">${instruction.trim() || 'The instruction was not recorded'}</h1>
${outcomeSection(view)}
${permitSection(view)}
${planSection(view, gallery)}
${timelineSection(view)}
${frame && markup`<section><header><h2>The screen at the end</h2></header>${gallery.figure(frame, 'The last screen that OSCAR saw')}</section>`}
<footer>${facts({
    Run: view.runId,
    Mode: instruction && words.modes[view.mode].name,
    Model: view.model,
    Tokens:
      totals.calls > 0 &&
      `${count(inputTokens + cacheReadTokens + cacheWriteTokens)} in (${count(cacheReadTokens)} from the cache), ${count(outputTokens)} out`,
    Attached: view.attachments.join('\n'),
  })}</footer>
</main>
${gallery.definitions}`;
}

function toneOf(outcome: Outcome | undefined): Tone {
  if (outcome === undefined || outcome === 'unverified' || outcome === 'partly-done') return 'unknown';
  if (outcome === 'ran' || outcome === 'stopped' || outcome === 'declined') return 'neutral';
  return isSuccess(outcome) ? 'passed' : 'failed';
}

function outcomeSection({ ending, totals, verdicts, at, updatedAt }: RunView): Markup {
  const figures = [formatDuration(updatedAt - at), words.calls(totals.calls), formatCost(totals.cost)];
  const summary = ending?.summary ?? 'The record stops before the run’s end: it was cut off, or was still going on.';
  const problem = ending?.problem;
  const untold = (text: string | undefined): Content => text !== undefined && !summary.includes(text) && text;
  const standing = ending && [
    goalList('Done', 'passed', ending.done),
    goalList('Uncertain', 'unknown', ending.uncertain),
    goalList('Remaining', 'neutral', ending.remaining),
  ];
  return markup`<section>
<header><h2>${icon(toneOf(ending?.outcome))}${ending ? titleOf(ending) : 'Not finished'}</h2><span class="dim">${figures.join(' · ')}</span></header>
<p class="answer text">${summary}</p>
${facts({ Cause: untold(problem?.message), 'Next step': untold(problem?.remedy) })}
${verdicts.map((verdict, index) => [verdicts.length > 1 && markup`<h3>Final check ${index + 1} of ${verdicts.length}</h3>`, evidence(verdict)])}
${standing?.some(Boolean) && markup`<div class="standing">${standing}</div>`}
</section>`;
}

function goalList(title: string, tone: Tone, goals: string[]): Content {
  const items = goals.map((goal) => markup`<li>${icon(tone)}<span class="text">${goal}</span></li>`);
  return goals.length > 0 && markup`<div><h3>${title}</h3><ul>${items}</ul></div>`;
}
