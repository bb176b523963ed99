import { setTimeout as delay } from 'node:timers/promises';
import type { Settings } from '../../src-shared/settings';
import { type Desktop, startDesktop } from './desktop';
import { type ModelServer, type Responder, type ScriptedReply, type Stall, startModelServer } from './model-server';
import { plan, verdict } from './oscar';
import { launchOverlay, type Overlay, STOP_KEY, withoutSecretStore } from './overlay';
import { openPortal, type Portal } from './overlay-portal';
import { type Entries, isAnswer, permitFor } from './permits';

/** A desktop with the portal, the overlay and a scripted model, for many tests to share. */
export interface Stage {
  desktop: Desktop;
  portal: Portal;
  model: ModelServer;
  overlay: Overlay;
  /** What the permit call gets until the next reset, in place of all that is open. */
  permit?: Entries;
  /** Adds to the replies that the model will give, in order. */
  script(...replies: (ScriptedReply | Responder)[]): void;
  /** No run, no replies left, no requests seen, an empty portal in front, and these settings. */
  reset(settings?: Partial<Settings>): Promise<void>;
  /** Waits until the model holds that reply back. */
  reached(stall: Stall): Promise<void>;
  /** What a failed test should show. */
  describe(): Promise<string>;
  close(): Promise<void>;
}

export async function openStage(
  settings: Partial<Settings> = {},
  screen = '1440x900',
  env: Record<string, string> = {},
): Promise<Stage> {
  const desktop = await startDesktop({ screen });
  const replies: (ScriptedReply | Responder)[] = [];
  const model = await startModelServer(
    (request, index) => {
      const reply = replies.shift();
      return typeof reply === 'function' ? reply(request, index) : reply;
    },
    { permit: (asked) => permitFor(asked, stage.permit, isAnswer(replies[0])) },
  );
  // Before the browser, which would start a keyring that is installed.
  await withoutSecretStore(desktop);
  const portal = await openPortal(desktop);
  const stage: Stage = {
    desktop,
    portal,
    model,
    overlay: await launchOverlay(desktop, { model, settings, env }),
    script: (...more) => void replies.push(...more),
    async reset(change = {}) {
      const { overlay } = stage;
      await overlay.press(STOP_KEY);
      await overlay.button('Stop').waitFor({ state: 'detached' });
      await overlay.page.evaluate((fields) => window.oscar.call('changeSettings', fields), change);
      stage.permit = undefined;
      replies.length = model.requests.length = 0;
      await portal.reset();
    },
    async reached(stall) {
      const patience = delay(60_000, 'late', { ref: false });
      if ((await Promise.race([stall.reached, patience])) === 'late') throw new Error('The model was never asked.');
    },
    async describe() {
      const { page, output } = stage.overlay;
      return [
        (await page.locator('main').innerText()).replace(/\n+/g, ' | '),
        output(),
        ...model.violations,
        ...model.requests.slice(-2).map(({ latestText }) => latestText.slice(0, 600)),
      ].join('\n---\n');
    },
    async close() {
      await stage.overlay.quit();
      portal.close();
      await desktop.stop();
      await model.close();
    },
  };
  return stage;
}

export const field = (name: string): string => `{ role: 'textbox', name: '${name}' }`;
export const clickOn = (name: string): string => `click({ role: 'button', name: '${name}' });`;
export const typeInto = (name: string, text: string): string =>
  `type(${JSON.stringify(text)}, { into: ${field(name)}, replace: true });`;

/** A subtask that fills in one field of the portal. */
export const fill = (name: string, text: string) => ({
  goal: `Fill in ${name}`,
  done_when: `${name} is filled in`,
  code: typeInto(name, text),
  check: `read(${field(name)}) !== ''`,
});

export const planCode = (code: string) => plan({ goal: 'Do it', done_when: 'It is done', code });
export const passes = (answer = 'It is done.') => verdict('passed', 'The portal shows it.', answer);
