import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const inMemory = {
  testTimeout: 60_000,
  setupFiles: ['tests/support/unit-setup.ts'],
  // Loading the product anew for each file would take longer than the tests.
  isolate: false,
  maxWorkers: availableParallelism(),
};

const onDesktop = {
  testTimeout: 180_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000 } },
  // Real applications are heavy, and each file brings up a desktop of its own.
  fileParallelism: false,
  sequence: { groupOrder: 1 },
};

export default defineConfig({
  test: {
    setupFiles: ['tests/support/isolate.ts'],
    projects: [
      { extends: true, test: { name: 'unit', include: ['tests/unit/**/*.test.ts'], ...inMemory } },
      { extends: true, test: { name: 'desktop', include: ['tests/desktop/**/*.test.ts'], ...onDesktop } },
      { extends: true, test: { name: 'overlay', include: ['tests/overlay/**/*.test.ts'], ...onDesktop } },
    ],
  },
});
