import { afterAll, beforeAll, expect } from 'vitest';
import { createAssistant } from '../../../src-main/index';
import type { Assistant, Run, RunOrder } from '../../../src-main/ports/assistant';
import type { RunEvent } from '../../../src-shared/events';
import { type Desktop, startDesktop } from '../../support/desktop';

export const json = JSON.stringify;

interface Options extends Partial<RunOrder> {
  onEvent?: (event: RunEvent, run: Run) => void;
}

/** Answers each step's approval once `meanwhile` has happened. */
export const approvingAfter = (meanwhile: () => Promise<unknown>) => ({
  mode: 'supervised' as const,
  approver: 'person' as const,
  onEvent(event: RunEvent, run: Run) {
    if (event.type !== 'request') return;
    const approve = () => run.send({ type: 'answer', requestId: event.requestId, answer: { kind: 'approve' } });
    void (event.request.kind === 'step' ? meanwhile() : Promise.resolve()).then(approve);
  },
});

/** One desktop and one assistant for the tests of a file, and ways to run scripts on them. */
export function useStage(screen = '1280x900') {
  const stage = {
    desktop: undefined as unknown as Desktop,
    assistant: undefined as unknown as Assistant,

    async attempt(code: string, { onEvent, ...order }: Options = {}) {
      const events: RunEvent[] = [];
      const run: Run = await stage.assistant.start(
        { instruction: 'A test', script: { code }, approver: 'yes', mode: 'auto', ...order },
        (event) => {
          events.push(event);
          onEvent?.(event, run);
        },
      );
      const ending = await run.ended;
      const logs = events.flatMap((event) => (event.type === 'script.log' ? [event.text] : []));
      const checks = events.flatMap((event) => (event.type === 'step.finished' ? [event.result?.status] : []));
      return { ending, logs, checks, events };
    },

    /** Runs a script that must reach its end. */
    async run(code: string, options?: Options) {
      const result = await stage.attempt(code, options);
      expect(result.ending.outcome, result.ending.summary).toBe('ran');
      return result;
    },

    /** The message of a script that must break. */
    async failure(code: string, options?: Options) {
      const { ending } = await stage.attempt(code, options);
      expect(ending.outcome, ending.summary).toBe('script-failed');
      return ending.summary;
    },

    async value(expression: string) {
      return JSON.parse((await stage.run(`log(JSON.stringify(${expression}))`)).logs[0]!);
    },

    /** Waits for a window that is starting to hold this element, and gives it the keyboard. */
    async ready(window: string, query: object) {
      await stage.run(`waitFor(${json({ ...query, window })}, { timeout: 100000 }); focus(${json(window)})`);
    },

    async window(title: string) {
      const windows = await (await stage.assistant.device()).screen.windows();
      return windows.find((one) => one.title.includes(title)) ?? expect.fail(`There is no window "${title}".`);
    },

    xdotool: (...words: (string | number)[]) => stage.desktop.run('xdotool', ...words.map(String)),
  };
  beforeAll(async () => {
    stage.desktop = await startDesktop({ screen });
    stage.assistant = createAssistant(stage.desktop.env);
  });
  afterAll(async () => {
    await stage.assistant?.close();
    await stage.desktop?.stop();
  });
  return stage;
}
