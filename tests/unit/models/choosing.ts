import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { Environment } from '../../../src-main/models/overrides';
import { ModelChoice } from '../../../src-main/models/choice';
import type { Fetch } from '../../../src-main/ports/model';
import { openStorage } from '../../../src-main/storage';
import type { Settings } from '../../../src-shared/settings';

/** A choice of model in a home of its own. */
export async function choiceWith(env: Environment, saved: Partial<Settings> = {}, fetch?: Fetch) {
  const home = await mkdtemp(path.join(tmpdir(), 'oscar-'));
  onTestFinished(() => rm(home, { recursive: true }));
  const stores = openStorage({ OSCAR_HOME: home });
  await stores.settings.update(saved);
  return { choice: new ModelChoice(env, stores, fetch), home, ...stores };
}
