import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/soak/*.soak.ts'],
    setupFiles: ['tests/support/isolate.ts'],
    fileParallelism: false,
    maxConcurrency: Number(process.env.SOAK_DESKTOPS ?? 3),
    disableConsoleIntercept: true,
    reporters: ['verbose'],
    testTimeout: 3_600_000,
    hookTimeout: 300_000,
  },
});
