import { expect, test, vi } from 'vitest';
import type { RunEvent } from '../../src-shared/events';
import { framesOfReport, renderReport } from '../../src-shared/report';
import { openSample } from './storage/sample';

test('the report tells the whole run', async () => {
  const { events, frames } = await openSample();
  const text = renderReport(events, frames)
    .replace(/<[^>]*>/g, ' ')
    .replace(/\s+/g, ' ');
  for (const words of [
    'Enter the new customer from customers.csv into the portal Done and verified 0:22 · 3 calls · $0.08',
    'Example Ltd of Zürich is now in the portal.',
    'Type “Zürich” into City Passed',
    'Tried, then replaced Enter the customer Failed',
    'Failed Expected Saved Observed City is required Method read from the application',
    'Click Save Approved for the rest of the run',
    'A re-plan, for attempt 2 of 4 Approved The form also needs a city.',
    'You said The city is in the second column.',
  ]) {
    expect(text).toContain(words);
  }
});

test('each picture is embedded once, and a missing one is owned up to', async () => {
  const { events, frames } = await openSample();
  expect(framesOfReport(events).sort()).toEqual([...frames.keys()]);
  const embedded = [...renderReport(events, frames).matchAll(/base64,([^"]*)/g)].map(([, data]) => data);
  expect(embedded.sort()).toEqual([...frames.values()].map((jpeg) => Buffer.from(jpeg).toString('base64')).sort());
  expect(renderReport(events, new Map())).toContain('the picture is not in this report');
});

test('the report is the same where there is no Buffer, as in a renderer', async () => {
  const { events, frames } = await openSample();
  frames.set(
    'f1',
    Uint8Array.from({ length: 50_000 }, (_, index) => index),
  );
  vi.stubGlobal('Buffer', undefined);
  const withoutBuffer = renderReport(events, frames);
  vi.unstubAllGlobals();
  expect(withoutBuffer).toBe(renderReport(events, frames));
});

test('every text stays text', async () => {
  const { events, frames } = await openSample();
  const fixed = /^(type|kind|status|method|state|mode|verb|role|outcome|scope|purpose|channel|by)$/;
  const marked = JSON.parse(JSON.stringify(events), (key, value) =>
    typeof value === 'string' && !fixed.test(key) ? `"'><x-mark>${value}` : value,
  );
  const report = renderReport(marked, frames);
  expect(report).toContain('&#34;&#39;&#62;&#60;x-mark&#62;Enter the new customer');
  expect(report).not.toContain('<x-mark');
});

test('a record that is cut off anywhere gives a report, and never claims success', async () => {
  const { events, frames } = await openSample();
  for (let length = 1; length < events.length; length++) {
    const report = renderReport(events.slice(0, length), frames);
    expect(report).toContain('Not finished');
    expect(report).not.toMatch(/Done and verified|[>"](undefined|NaN|false)/);
  }
  expect(renderReport(events.slice(1), frames)).toContain('The instruction was not recorded');
  expect(renderReport([], frames)).toContain('Nothing was recorded');
});

test('a run that ends short says why, and what is uncertain and remains', async () => {
  const { events, frames } = await openSample();
  const problem = { kind: 'model', code: 'offline', message: 'No connection.', remedy: 'Check the network.' } as const;
  const ending = {
    ...events.at(-1),
    outcome: 'error',
    summary: 'It broke.',
    problem,
    uncertain: ['Save it'],
    remaining: ['Print it'],
  };
  expect(renderReport(events.with(-1, ending as RunEvent), frames)).toMatch(
    /Something broke.*No connection.*Check the network.*Uncertain.*Save it.*Remaining.*Print it/s,
  );
});

test('a long run keeps the pictures of its failed step and of its end', async () => {
  const { events } = await openSample();
  const start = events.findIndex(({ type }) => type === 'step.started');
  const [started, finished, shown] = events.slice(start) as any[];
  const steps = Array.from({ length: 400 }, (_, id) => [
    { ...started, step: { ...started.step, id } },
    { ...finished, step: { ...started.step, id }, status: id === 300 ? 'failed' : 'sent' },
    { ...shown, frame: { ...shown.frame, id: `after-${id}` } },
  ]);
  const wanted = framesOfReport([...events.slice(0, start), ...steps.flat()]);
  expect(wanted).toHaveLength(150);
  expect(wanted).toEqual(expect.arrayContaining(['after-299', 'after-300', 'after-399']));
});
