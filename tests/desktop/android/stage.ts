import { afterEach, beforeEach, expect, onTestFinished } from 'vitest';
import { androidDriver } from '../../../src-main/devices/android/index';
import { createAssistant } from '../../../src-main/index';
import type { RunOrder } from '../../../src-main/ports/assistant';
import type { Gesture } from '../../../src-main/ports/device';
import type { RunEvent } from '../../../src-shared/events';
import { type PhoneOptions, startAndroid } from '../../support/android/index';

export const note = (title: string) => ({ title, body: '', colour: 'Red', isPinned: false });
export const failure = (kind: string, code: string) => ({ problem: { kind, code } });

/** An adb server for each test, and ways to drive a phone on it. */
export function useAndroid() {
  const stage = {
    android: undefined as unknown as Awaited<ReturnType<typeof startAndroid>>,

    /** A phone with this application in front. */
    async open(app: string, options?: PhoneOptions) {
      const phone = await stage.android.plugIn(options);
      phone.system.launch(app);
      return phone;
    },

    async connect(serial?: string) {
      const device = await androidDriver(stage.android.env, serial).connect();
      onTestFinished(() => device.close());
      const perform = (gesture: Gesture, signal = new AbortController().signal) =>
        device.input.perform(gesture, signal);
      const type = (text: string, signal?: AbortSignal) => perform({ kind: 'type', text, into: 'field' }, signal);
      return { device, perform, type };
    },

    assistant() {
      const assistant = createAssistant(stage.android.env);
      onTestFinished(() => assistant.close());
      return assistant;
    },

    async attempt(code: string, order: Partial<RunOrder> = {}) {
      const events: RunEvent[] = [];
      const run = await stage
        .assistant()
        .start(
          { instruction: 'A test', script: { code }, device: 'android', approver: 'yes', mode: 'auto', ...order },
          (event) => events.push(event),
        );
      const { outcome, summary } = await run.ended;
      const logs = events.flatMap((event) => (event.type === 'script.log' ? [event.text] : []));
      const checks = events.flatMap((event) => (event.type === 'step.finished' ? [event.result?.status] : []));
      return { outcome, summary, logs, checks, events };
    },

    /** Runs a script that must reach its end. */
    async run(code: string) {
      const result = await stage.attempt(code);
      expect(result.outcome, result.summary).toBe('ran');
      return result;
    },
  };
  beforeEach(async () => void (stage.android = await startAndroid()));
  afterEach(() => stage.android.stop());
  return stage;
}
