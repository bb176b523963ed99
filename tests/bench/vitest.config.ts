import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/bench/*.measure.ts'],
    setupFiles: ['tests/support/isolate.ts'],
    fileParallelism: false,
    disableConsoleIntercept: true,
    reporters: ['dot'],
    testTimeout: 900_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 90_000 } },
  },
});
