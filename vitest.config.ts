import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { LongestFirst } from './tests/support/longest-first.ts';

const cores = availableParallelism();

const inMemory = {
  testTimeout: 60_000,
  setupFiles: ['tests/support/unit-setup.ts'],
  // Loading the product anew for each file would take longer than the tests.
  isolate: false,
  maxWorkers: cores,
  experimental: { fsModuleCache: true },
};

const onDesktop = {
  testTimeout: 180_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000 } },
  // Each file has a desktop of its own, and spends part of its time waiting for it.
  maxWorkers: Math.min(cores + 1, 6),
  sequence: { groupOrder: 1 },
};

export default defineConfig({
  test: {
    setupFiles: ['tests/support/isolate.ts'],
    sequence: { sequencer: LongestFirst },
    projects: [
      { extends: true, test: { name: 'unit', include: ['tests/unit/**/*.test.ts'], ...inMemory } },
      { extends: true, test: { name: 'desktop', include: ['tests/desktop/**/*.test.ts'], ...onDesktop } },
      { extends: true, test: { name: 'overlay', include: ['tests/overlay/**/*.test.ts'], ...onDesktop } },
    ],
  },
});
