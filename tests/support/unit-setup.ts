import { afterAll, vi } from 'vitest';
import { restoreTime } from './fake-clock';

vi.mock('../../src-main/script/sandbox', async (importOriginal) => {
  const real = await importOriginal<typeof import('../../src-main/script/sandbox')>();
  const { keptWarm } = await import('./warm-sandbox');
  return { ...real, Sandbox: keptWarm(real.Sandbox) };
});

// Files follow one another in one process, so none may leave its stand-ins to the next.
afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  restoreTime();
});
