import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { ModelChoice } from '../../../src-main/models/choice';
import type { Fetch } from '../../../src-main/ports/model';
import { type Overrides, readEnvironment, type Variables } from '../../../src-main/base/environment';
import { openStorage } from '../../../src-main/storage';
import type { Settings } from '../../../src-shared/settings';

/** A choice of model in a home of its own. */
export async function choiceWith(env: Variables, saved: Partial<Settings> = {}, fetch?: Fetch, pinned?: Overrides) {
  const home = await mkdtemp(path.join(tmpdir(), 'oscar-'));
  onTestFinished(() => rm(home, { recursive: true }));
  const stores = openStorage(readEnvironment({ OSCAR_HOME: home }));
  await stores.settings.update(saved);
  const environment = { ...readEnvironment(env), ...(pinned && { overrides: pinned }) };
  return { choice: new ModelChoice(environment, stores, fetch), home, ...stores };
}
