import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { LongestFirst } from './tests/support/longest-first.ts';

const cores = availableParallelism();

// Loading and compiling the product anew for each file is a large part of the tests' time.
const sharing = { isolate: false, experimental: { fsModuleCache: true } };

const APART = [
  // These replace a module or the environment for good.
  'tests/desktop/contract/macos.test.ts',
  'tests/desktop/trees/xa11y.test.ts',
  // These start thousands of programs, which is slow from a process that has grown.
  'tests/desktop/android/*.test.ts',
  'tests/desktop/contract/android.test.ts',
];

const inMemory = {
  testTimeout: 60_000,
  setupFiles: ['tests/support/unit-setup.ts'],
  maxWorkers: cores,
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
      { extends: true, test: { name: 'unit', include: ['tests/unit/**/*.test.ts'], ...inMemory, ...sharing } },
      {
        extends: true,
        test: {
          name: 'desktop',
          include: ['tests/{desktop,overlay}/**/*.test.ts'],
          exclude: APART,
          ...onDesktop,
          ...sharing,
        },
      },
      { extends: true, test: { name: 'apart', include: APART, ...onDesktop } },
    ],
  },
});
