import { describe, expect, test } from 'vitest';
import { closingLines } from '../../src-main/evaluation/lines';
import { measure, spentOn } from '../../src-main/evaluation/measures';
import { renderEvaluation } from '../../src-main/evaluation/report';
import { isScored, resultsSchema } from '../../src-main/evaluation/results';
import { ResultsFolder } from '../../src-main/evaluation/results-folder';
import { describeRequest } from '../../src-main/hosts/common/requests';
import { ResultBuilder } from '../../src-main/hosts/common/result-builder';
import { answerOf, formOf } from '../../src-main/hosts/mcp/forms';
import { resultSchema, toolResultOf } from '../../src-main/hosts/mcp/results';
import type { Action, Risk } from '../../src-shared/action';
import type { EventBody, EventOf, RunEvent } from '../../src-shared/events';
import { type Access, CLIPBOARD, type Need, type Place, placeSchema } from '../../src-shared/permit';
import { renderReport } from '../../src-shared/report';
import { viewOf } from '../../src-shared/view';
import { describeAction } from '../../src-shared/wording';
import { describeRefusal } from '../../src-shared/wording/endings';
import { describeNeeds, describePermit, describeWidening, labelPlace } from '../../src-shared/wording/permit';
import { SAMPLE } from '../support/evaluation';

const HOME = '/home/ada';
const SHOP: Place = { kind: 'site', name: 'https://shop.example.com' };
const EDITOR: Place = { kind: 'app', name: 'Mousepad' };
const WINDOW: Place = { kind: 'window', name: 'Chromium', id: '7' };
const need = (access: Access, kind: Place['kind'], name: string): Need => ({ access, place: { kind, name } });
const asking = (action: Action, kind: Risk['kind'], ...widens: Need[]) => ({
  kind: 'step' as const,
  step: { id: 1, subtaskId: 1, action },
  risk: { kind, because: 'Order' },
  widens,
});
const OPENING = asking({ verb: 'open', text: `${SHOP.name}/cart` }, 'outside', { access: 'read', place: SHOP });
const SENDING = asking({ verb: 'press', text: 'enter', app: 'Chromium' }, 'send', { access: 'change', place: SHOP });

/** One event a second. */
const record = (...bodies: EventBody[]) =>
  [{ type: 'run.started', instruction: 'Go', mode: 'auto', conversationId: 'r', attachments: [] }, ...bodies].map(
    (body, at) => ({ ...body, runId: 'r', at: at * 1000 }) as RunEvent,
  );
const permit = (read: Place[], change: Place[] = []): EventBody => ({ type: 'permit', permit: { read, change } });
const modelCall = (purpose: EventOf<'model.started'>['purpose'], inputTokens: number): EventBody[] => [
  { type: 'model.started', purpose },
  { type: 'model.text', channel: 'reply', text: `Said for the ${purpose}` },
  { type: 'model.finished', usage: { inputTokens, outputTokens: 1, cacheReadTokens: 0, cacheWriteTokens: 0 }, cost: 1 },
];

describe('the question', () => {
  test.each<[Need, string]>([
    [{ access: 'read', place: SHOP }, 'read shop.example.com'],
    [{ access: 'change', place: EDITOR }, 'change things in Mousepad'],
    [need('read', 'site', 'http://shop.example.com:8080'), 'read http://shop.example.com:8080'],
    [need('read', 'site', 'https://shop.example.com:8443'), 'read shop.example.com:8443'],
    [need('read', 'site', 'https://аpple.example'), 'read xn--pple-43d.example'],
    [need('read', 'site', 'https://bank.example@other.example'), 'read other.example'],
    [need('read', 'site', 'mailto:'), 'open mailto: addresses'],
    [need('read', 'site', 'chrome://settings'), 'read chrome://settings'],
    [need('read', 'file', `${HOME}/Documents/salaries.txt`), 'read the file salaries.txt in Documents'],
    [need('read', 'file', `${HOME}/a.txt`), 'read the file a.txt in your home folder'],
    [need('read', 'file', `${HOME}m/Documents/a.txt`), 'read the file a.txt in /home/adam/Documents'],
    [need('read', 'file', '/a\\b.txt'), 'read the file a\\b.txt in /'],
    [need('change', 'file', 'C:\\Work\\a.txt'), 'change the file a.txt in C:\\Work'],
    [need('change', 'file', 'a.txt'), 'change the file a.txt'],
    [need('read', 'file', 'a\nb\u202e.txt'), 'read the file a↵b\\u202e.txt'],
    [need('read', 'folder', `${HOME}/Documents`), 'read the files in Documents'],
    [need('read', 'search', 'Chromium'), 'search the web from Chromium’s address bar'],
    [{ access: 'read', place: CLIPBOARD }, 'paste what is on your clipboard'],
  ])('for %j asks to %s', (one, phrase) => {
    expect(describeWidening([one], 'en', HOME).whole).toBe(`This is outside the task. Let OSCAR ${phrase}?`);
  });

  test('owns up to a site that cannot be told', () => {
    expect(describeWidening([{ access: 'read', place: WINDOW }]).ask).toBe(
      'OSCAR cannot tell which site Chromium shows. Let it read this Chromium window, whichever site it shows?',
    );
  });

  test.each(placeSchema.shape.kind.exclude(['clipboard']).options)('names every %s, in Chinese too', (kind) => {
    const { whole } = describeWidening([need('read', kind, 'First'), need('change', kind, 'Second')], 'zh-CN');
    expect(whole).toMatch(/任务范围。.*First.*Second.*？$/);
    expect(labelPlace({ kind, name: 'First' }, 'zh-CN')).toContain('First');
  });

  test('never cuts the end off a host', () => {
    const host = `bank.example.${'a'.repeat(60)}.${'b'.repeat(60)}.other.example`;
    expect(describeNeeds([need('read', 'site', `https://${host}`)])).toBe(`read ${host}`);
    expect(describeAction({ verb: 'open', text: `https://${host}/a/long/path` }).line).toBe(`Open https://${host}/…`);
  });

  test('shows the step, any graver risk, and how long a yes holds', () => {
    expect(describeRequest(OPENING).split('\n')).toEqual([
      'This is outside the task. Let OSCAR read shop.example.com?',
      '  The step: Open https://shop.example.com/cart',
      '  A yes holds for the rest of this run.',
    ]);
    expect(describeRequest(SENDING).split('\n')).toEqual([
      'This is outside the task. Let OSCAR change things on shop.example.com?',
      '  The step: Press Enter, in Chromium',
      '  This may send something ("Order")',
      '  A yes allows the place for the rest of this run, and this step once.',
    ]);
  });

  test('offers more than a plain yes only beside a graver risk', () => {
    const again = 'Yes, and the same again in this run';
    expect(formOf(OPENING).requestedSchema.properties.decision).toMatchObject({ enum: ['No', 'Yes'] });
    expect(formOf(SENDING).requestedSchema.properties.decision).toMatchObject({ enum: ['No', 'Yes', again] });
    expect(answerOf(OPENING, { action: 'accept', content: { decision: again } })).toEqual({ kind: 'decline' });
  });

  test('is named by the ending of a run that was refused it', () => {
    expect(describeRefusal(SENDING)).toBe(
      'OSCAR was not allowed to change things on shop.example.com, so this step was not done: Press Enter.',
    );
    const look = asking({ verb: 'readPlace', text: 'Mousepad' }, 'outside', { access: 'read', place: EDITOR });
    expect(describeRefusal(look, 'zh-CN')).toBe('OSCAR 未获准读取“Mousepad”中的内容，运行到此结束。');
  });
});

test('a permit is one line, and an empty one says so', () => {
  const read: Place[] = [SHOP, { kind: 'folder', name: `${HOME}/Documents` }];
  expect(describePermit({ read, change: [EDITOR] }, HOME)).toBe(
    'May read: shop.example.com, ~/Documents. May change: Mousepad.',
  );
  expect(describePermit({ read: [], change: [] })).toBe('May read: nothing. May change: nothing.');
  expect(describePermit({ read: [], change: [EDITOR] })).toContain('May read: only what it may change.');
});

test('the permit’s call is counted, and what the model says in it is not shown', () => {
  const view = viewOf(record(...modelCall('permit', 5), ...modelCall('plan', 50)));
  expect(view).toMatchObject({ totals: { calls: 2, cost: 2 }, messages: [{ text: 'Said for the plan' }] });
});

test('the report has the permit, its changes and the question, all as text', () => {
  const hostile: Place = { kind: 'app', name: '<x-mark>' };
  const events = record(
    permit([EDITOR, hostile]),
    { type: 'request', requestId: 1, request: OPENING },
    permit([EDITOR, hostile, SHOP]),
    permit([EDITOR, hostile, SHOP]),
    permit([hostile, SHOP], [EDITOR]),
    permit([hostile], [EDITOR]),
  );
  const report = renderReport(events, new Map());
  expect(report).not.toContain('<x-mark');
  const text = report.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');
  expect(text).toContain(
    'May read Application &#60;x-mark&#62; May change Application Mousepad Changes during the run ' +
      '0:03 Added: may read shop.example.com 0:05 Added: may change things in Mousepad ' +
      '0:06 Removed: may no longer read shop.example.com',
  );
  expect(text).toContain('This is outside the task. Let OSCAR read shop.example.com?');
  expect(renderReport(record(), new Map())).not.toContain('May read');
});

test('a program gets the permit as it was at the end, in both forms of an MCP result', () => {
  const ending = { outcome: 'answered' as const, summary: 'Yes.', done: [], uncertain: [], remaining: [] };
  const resultAfter = (...bodies: EventBody[]) => {
    const builder = new ResultBuilder(false, '');
    for (const event of record(...bodies)) builder.hear(event);
    return builder.resultOf({ type: 'run.ended', runId: 'r', at: 0, ...ending });
  };
  const result = resultAfter(permit([SHOP]), permit([WINDOW], [SHOP]));
  const expected = { read: [{ kind: 'window', name: 'Chromium' }], change: [SHOP] };
  expect(result.permit).toEqual(expected);
  const { content, structuredContent } = toolResultOf(result, { isTask: true, lastSteps: [] }) as Record<string, any>;
  expect(resultSchema.parse(structuredContent).permit).toEqual(expected);
  expect(JSON.parse(content[0].text).permit).toEqual(expected);
  expect(resultAfter()).not.toHaveProperty('permit');
});

test('an evaluation counts the permit’s calls in the total, and in no state', async () => {
  const measures = measure(
    record(
      { type: 'state', state: 'Plan' },
      ...modelCall('permit', 5),
      ...modelCall('plan', 50),
      ...modelCall('permit', 7),
    ),
  );
  expect(measures.permit).toMatchObject({ calls: 2, cost: 2, usage: { inputTokens: 12 } });
  expect(measures.byState.Plan).toMatchObject({ calls: 1, cost: 1, usage: { inputTokens: 50 } });
  expect(spentOn(measures)).toMatchObject({ calls: 3, cost: 3, ms: 10_000 });

  const sample = await new ResultsFolder(SAMPLE).read();
  const results = resultsSchema.parse({ ...sample, tasks: [{ ...sample.tasks.find(isScored), measures }] });
  expect(closingLines(results).join('\n')).toContain('3 model calls (2 for the permit)');
  expect(renderEvaluation(results).replace(/(<[^>]*>|\s)+/g, ' ')).toContain('The permit 2 12 0 2 $2.00 – All 3 62');
  expect(renderEvaluation(sample)).not.toContain('The permit');
});
