import type { Diagnosis } from '../../../src-shared/failure';
import type { Devices } from '../../ports/parts';
import { proveOnPage } from './desktop';
import { proveOnPhone } from './phone';
import { proof } from './steps';

/** Proves capture, tree, click and typing on a window that it opens. Never rejects. */
export async function selfTest(id: string, devices: Devices): Promise<Diagnosis[]> {
  let checks: Diagnosis[] = [];
  const setUp = await proof('window', async () => {
    const open = devices.selfTestOf(id);
    const { device, release } = await devices.claim(id);
    try {
      const page = await open();
      checks = await (page === 'search-field'
        ? proveOnPhone(device)
        : proveOnPage(device, page).finally(() => page.close()));
    } finally {
      await release();
    }
    return '';
  });
  return setUp.status === 'ok' ? checks : [setUp];
}
