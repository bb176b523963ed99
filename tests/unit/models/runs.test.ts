import { randomBytes } from 'node:crypto';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { fitted } from '../../../src-main/screen/observer';
import type { Account } from '../../../src-main/models/account';
import type { Content, Model } from '../../../src-main/ports/model';
import { addToSummary } from '../../../src-main/storage/runs/summary';
import { measure, spentOn } from '../../../src-main/evaluation/measures';
import { viewOf } from '../../../src-shared/view';
import { chatError, type ChatScript, deltas, type Traits } from '../../support/chat-server';
import { useSimulatedTime } from '../../support/fake-clock';
import { runOn, type Scenario } from '../../support/fake-run';
import { call, cutOff, refusal, say, think } from '../../support/model-server';
import { clicking, office } from '../run/office';
import { chatWith, OPENAI, OPENROUTER, talkTo } from './talk';

useSimulatedTime();

async function served(
  script: ChatScript,
  traits: Traits = {},
  account: Partial<Account> = {},
  scenario: Scenario = {},
) {
  const { server, model } = await chatWith(script, traits, account);
  return { ...(await runOn(office(), { model, ...scenario })), server };
}

/** The desktop in memory has no pixels, so this picture stands in for each of its own. */
function showing(jpeg: Uint8Array, model: Model): Model {
  const swap = (parts: Content[]) => parts.map((part) => (part.type === 'image' ? { ...part, jpeg } : part));
  return {
    ...model,
    converse(system, tools) {
      const conversation = model.converse(system, tools);
      return {
        send: ({ results, content }, ...rest) =>
          conversation.send(
            { results: results.map((one) => ({ ...one, content: swap(one.content) })), content: swap(content) },
            ...rest,
          ),
      };
    },
  };
}

const planOf = (more: object) => ({ subtasks: [clicking('A', { ...more })] });
const good = call('plan', planOf({}));
const act = (code: string, look_again = false) => call('act', { subtasks: [{ id: 1, code, look_again }] });
const passed = call('verdict', { status: 'passed', observed: 'It is.', answer: 'Done.' });

describe('a small server', () => {
  test(
    'with 1 picture, 4 MB and 8,000 tokens sees 100 steps on a noisy 4K screen through',
    { timeout: 180_000 },
    async () => {
      // No picture of a screen compresses worse than noise.
      const raw = { ...fitted({ width: 3840, height: 2160 }), channels: 3 } as const;
      const picture = await sharp(randomBytes(raw.width * raw.height * 3), { raw })
        .jpeg({ quality: 90 })
        .toBuffer();
      const script = [
        call('plan', planOf({ code: "click('Next')", look_again: true })),
        act("remember('early', find('Page').name); click('Next')", true),
        ...Array(96).fill(act("click('Next')", true)),
        act("type(recall('early'), { into: 'Name' })", true),
        act("click('A')"),
        passed,
      ];
      const traits = { maxImages: 1, maxBytes: 4e6, maxTokens: 8000 };
      const { server, model } = await chatWith(script, traits);
      const run = await runOn(office(), { model: showing(picture, model), answers: [] });
      expect([run.outcome, run.received.length, run.received.at(-2)]).toEqual(['verified', 101, 'type Name: Page 2']);
      const largest = (from: number) => Math.max(...server.requests.slice(from, from + 20).map(({ tokens }) => tokens));
      expect(largest(80)).toBeLessThan(largest(40) * 1.05);
      expect(run.requests).toMatchObject([{ limit: 'calls', cap: 60 }]);
    },
  );

  test('that refuses one request as too large gets a smaller one, in the same run', async () => {
    const first = call('plan', planOf({ code: "click('B')", look_again: true }));
    const run = await served([first, chatError(413, 'Too large'), act("click('A')"), passed]);
    const [, refused, next] = run.server.requests;
    expect([run.outcome, run.received]).toEqual(['verified', ['click B', 'click A']]);
    expect([refused?.images.length, next?.images.length]).toEqual([2, 1]);
  });

  test("that refuses the verifier's request gets it without the first screen", async () => {
    const run = await served([good, chatError(413, 'Too large'), passed]);
    expect(run.outcome).toBe('verified');
    expect(run.server.requests.map(({ allText }) => allText.includes('before the work:'))).toEqual([
      false,
      true,
      false,
    ]);
  });
});

describe("a model's output", () => {
  const json = JSON.stringify({ name: 'plan', arguments: planOf({}) });
  const subtasks = JSON.stringify(planOf({}).subtasks);

  test.each([
    ['fenced', `\`\`\`json\n${json}\n\`\`\``],
    ['in tags', `<tool_call>\n${json}\n</tool_call>`],
    [
      'in tags for each field',
      `<tool_call><function=plan><parameter=subtasks>${subtasks}</parameter></function></tool_call>`,
    ],
    ['after reasoning', `A is the first button, so I click it.\n${json}`],
    ['after reasoning that holds another', `<think>Or ${json.replaceAll("'A'", "'B'")}</think>\n${json}`],
  ])('with the call %s is the same single action', async (_title, words) => {
    expect(await served([say(words), passed])).toMatchObject({ outcome: 'verified', received: ['click A'] });
  });

  const clickOn = (target: string) => [
    call('plan', planOf({ code: `click(${target})` })),
    ...[1, 2].map((n) => act(`click(${target}) // ${n}`)),
  ];
  test.each([
    ['a call that is cut off', Array(3).fill(cutOff(good))],
    [
      'broken arguments',
      Array(3).fill(deltas({ tool_calls: [{ function: { name: 'plan', arguments: '{"subtasks":[' } }] })),
    ],
    ['half of a written call', Array(3).fill(say(`<tool_call>${json.slice(0, -9)}`))],
    ['an unknown mark', clickOn('999')],
    ['a point in words', clickOn("{ x: 'left', y: 1 }")],
    ['a point off the screen', clickOn('{ x: 5000, y: 1 }')],
  ])('with %s sends no input, and fails after two repairs', async (_title, script) => {
    expect(await served(script)).toMatchObject({ outcome: 'bad-model-output', received: [] });
  });

  test.each([refusal(good), deltas({ refusal: 'No.' })])('with a refusal sends no input, and ends', async (reply) => {
    expect(await served([reply])).toMatchObject({ summary: expect.stringContaining('declined'), received: [] });
  });
});

describe('text only', () => {
  const script = [call('plan', planOf({ code: 'click(at(9000, 1))' })), call('tap'), act("click('A')"), passed];
  const SEEING = /picture|image|screenshot|zoom|\bboxes/i;

  test.each([
    ['a Chat Completions server', () => chatWith(script, { maxImages: 0 }, { pictures: 'none' })],
    ['Claude', () => talkTo(script, { pictures: 'none' })],
  ])('%s is neither sent a picture nor told of one', async (_title, start) => {
    const { server, model } = await start();
    expect(await runOn(office(), { model })).toMatchObject({ outcome: 'verified', received: ['click A'] });
    for (const { body } of server.requests)
      expect(JSON.stringify(body).replace(/'image'|"signature":"[^"]*"/g, '')).not.toMatch(SEEING);
  });

  test('asking for a picture is a mistake that the model is told of', async () => {
    const run = await served(
      [call('zoom', { region: [0, 0, 99, 99] }), good, passed],
      { maxImages: 0 },
      { pictures: 'none' },
    );
    expect([run.outcome, run.server.requests[1]?.latestText]).toEqual([
      'verified',
      expect.stringContaining('no tool "zoom"'),
    ]);
  });
});

describe('a whole run', () => {
  const script = [
    [think('B first.'), call('plan', planOf({ code: "click('B')", look_again: true }))],
    call('screenshot'),
    [say('Now A.'), act("click('A')")],
    passed,
  ];
  const done = { outcome: 'verified', received: ['click B', 'click A'] };

  test.each([
    ['OpenAI', OPENAI, 0],
    ['a gateway to OpenAI', {}, 1],
  ])('goes through the Responses API of %s', async (_title, account, refusals) => {
    const run = await served(script, { openAi: { reasons: true } }, account);
    expect(run).toMatchObject(done);
    expect(run.server.refusals).toHaveLength(refusals);
  });

  test('goes through OpenRouter, and has a cost', async () => {
    const run = await served(script, { openRouter: { usage: { cost: 0.25 } } }, OPENROUTER, { maxCost: 2 });
    expect(run).toMatchObject(done);
    expect([viewOf(run.events)?.totals.cost, run.all('notice'), run.server.refusals]).toEqual([1.25, [], []]);
  });

  test('through OpenRouter stops at the spending limit', async () => {
    const run = await served(script, { openRouter: { usage: { cost: 0.4 } } }, OPENROUTER, { maxCost: 1 });
    expect([run.outcome, run.server.requests.length]).toEqual(['budget-spent', 1]);
    expect(run.server.permitRequests).toHaveLength(1);
  });
});

describe('Ollama with a small context', () => {
  const instruction = 'Turn eight pages, and never touch Delete.';
  const textOnly = { pictures: 'none' } as const;
  const turning = `click('Next'); log('${'a long line '.repeat(40)}')`;

  /** The tokens of the first request of a run. */
  async function opening(account: Partial<Account>): Promise<number> {
    return (await served([good, passed], {}, account, { instruction })).server.requests[0]!.tokens;
  }

  test.each([
    ['at its own address', false],
    ['behind a gateway', true],
  ])('%s gets a run through, and no reply made without the instruction is used', async (_title, isHidden) => {
    const ollama = { context: (await opening(textOnly)) + 900, isHidden };
    let turned = 0;
    const model: ChatScript = ({ allText, toolNames }) => {
      if (!allText.includes(instruction)) return act("click('Delete')", true);
      if (toolNames.includes('verdict')) return passed;
      if (++turned === 1) return call('plan', planOf({ code: turning, look_again: true }));
      return turned <= 8 ? act(turning, true) : act("click('A')");
    };
    const run = await served(model, { ollama }, textOnly, { instruction });
    expect([run.outcome, run.received]).toEqual(['verified', [...Array(8).fill('click Next'), 'click A']]);
    const blind = run.server.requests.filter(({ allText }) => !allText.includes(instruction));
    expect(isHidden ? blind : run.server.refusals).not.toEqual([]);
  });

  test('that cannot hold even the first request sends no input, and says what to raise', async () => {
    const run = await served(() => good, { ollama: { context: (await opening({})) - 10 } }, {}, { instruction });
    expect(run.received).toEqual([]);
    expect(run.problem).toMatchObject({ code: 'request-too-large', remedy: expect.stringMatching(/OLLAMA_CONTEXT/) });
  });

  test('gives no verdict once the instruction is out of sight', async () => {
    const model: ChatScript = ({ allText, toolNames }) => {
      if (!toolNames.includes('verdict')) return good;
      return allText.includes(instruction) ? call('inspect', { code: "'word '.repeat(600)" }) : passed;
    };
    const run = await served(model, { ollama: { context: (await opening(textOnly)) + 50 } }, textOnly, { instruction });
    expect([run.received, run.problem?.code]).toEqual([['click A'], 'request-too-large']);
  });
});

test('an unknown price is unknown even before the first reply, and a cost limit says that it does not apply', async () => {
  const run = await served([chatError(400, 'No.')], {}, {}, { maxCost: 1 });
  const summary = run.events.reduce<ReturnType<typeof addToSummary> | undefined>(
    (soFar, event) => addToSummary('run', soFar, event),
    undefined,
  );
  expect([viewOf(run.events)?.totals.cost, summary?.cost, spentOn(measure(run.events)).cost]).toEqual([
    null,
    null,
    null,
  ]);
  expect(run.all('notice')[0]?.text).toContain('spending limit does not apply');
});
