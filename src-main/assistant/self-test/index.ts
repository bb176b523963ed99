import { DESKTOP } from '../../../src-shared/devices';
import { type Diagnosis, Failure } from '../../../src-shared/failure';
import type { Environment } from '../../models/overrides';
import type { Connections } from '../../devices/connections';
import { proveOnPage } from './desktop';
import { openPage } from './page';
import { proveOnPhone } from './phone';
import { proof } from './steps';

/** Proves capture, tree, click and typing on a window that it opens. Never rejects. */
export async function selfTest(id: string, connections: Connections, env: Environment): Promise<Diagnosis[]> {
  let checks: Diagnosis[] = [];
  const setUp = await proof('window', async () => {
    const [isPhone, serial] = /^android(?::(.+))?$/s.exec(id) ?? [];
    if (id !== DESKTOP && !isPhone)
      throw new Failure('setup', 'no-self-test', `There is no self-test for ${id}.`, 'Give desktop or android.');
    const { device, release } = await connections.claim(id);
    try {
      if (isPhone) await (await import('../../devices/android')).openSettingsSearch(env, serial);
      const page = isPhone ? undefined : await openPage(env);
      checks = await (page ? proveOnPage(device, page).finally(() => page.close()) : proveOnPhone(device));
    } finally {
      await release();
    }
    return '';
  });
  return setUp.status === 'ok' ? checks : [setUp];
}
