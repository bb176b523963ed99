import { defineConfig } from 'vitest/config';

const onDesktop = { testTimeout: 180_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000 } } };

export default defineConfig({
  test: {
    // Real applications are heavy, and each file brings up a desktop of its own.
    fileParallelism: false,
    setupFiles: ['tests/support/isolate.ts'],
    projects: [
      { extends: true, test: { name: 'unit', include: ['tests/unit/**/*.test.ts'], testTimeout: 60_000 } },
      { extends: true, test: { name: 'desktop', include: ['tests/desktop/**/*.test.ts'], ...onDesktop } },
      { extends: true, test: { name: 'overlay', include: ['tests/overlay/**/*.test.ts'], ...onDesktop } },
    ],
  },
});
