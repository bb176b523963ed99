import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { readEnvironment, type Variables } from '../base/environment';
import { startPrivateDesktop } from '../devices/virtual/private-desktop';
import { createAssistant } from '../index';
import { ModelChoice } from '../models/choice';
import type { Evaluate } from '../ports/evaluation';
import { createPainter } from '../screen/painter';
import { openStorage } from '../storage';
import { createBaseline } from './baseline';
import { runCommand } from './command';
import type { TrialParts } from './trial';
import { trialDesktopOn } from './trial-desktop';

const SCREEN = { width: 1920, height: 1080 };

/** The build entry. It wires the parts, with the user's model settings and key. */
export const evaluate: Evaluate = (flags, variables, terminal) =>
  runCommand(flags, terminal, async (folder) => {
    const user = readEnvironment(variables);
    const choice = new ModelChoice(user, openStorage(user));
    const settings = await choice.settings();
    const { model, overrides, fetch } = await choice.pinned();
    const parts: TrialParts = {
      desktop: () => throwAwayDesktop(variables),
      report: ({ id }, events) =>
        folder.reportRun(id, events, openStorage({ ...user, dataFolder: folder.homeOf(id) }).runs),
      async agent({ id }, desktop) {
        const own = desktop?.env ?? variables;
        // Its data folder is new, so it has none of the user's secrets, routines or history.
        const environment = { ...readEnvironment(own), overrides, dataFolder: folder.homeOf(id) };
        const assistant = createAssistant(own, 'person', fetch, environment);
        await assistant.settings.update({ maxAttempts: settings.maxAttempts, blockedApps: settings.blockedApps });
        return flags.agent === 'oscar' ? assistant : createBaseline(assistant, model, createPainter());
      },
    };
    return { model, settings, parts };
  });

/** Of the user's environment it gets only the PATH. */
async function throwAwayDesktop({ PATH }: Variables): ReturnType<TrialParts['desktop']> {
  const home = await realpath(await mkdtemp(path.join(tmpdir(), 'oscar-')));
  const remove = (): Promise<void> => rm(home, { recursive: true, force: true, maxRetries: 5 });
  try {
    const TMPDIR = path.join(home, '.tmp');
    await mkdir(TMPDIR);
    const desktop = await startPrivateDesktop({ home, env: { PATH, TMPDIR, LANG: 'C.UTF-8' }, screen: SCREEN });
    return { ...trialDesktopOn(desktop.env, home), stop: () => desktop.stop().then(remove) };
  } catch (error) {
    await remove();
    throw error;
  }
}
