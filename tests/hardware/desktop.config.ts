import { defineConfig } from 'vitest/config';

const TESTS: Partial<Record<NodeJS.Platform, string>> = { win32: 'windows', darwin: 'macos' };

// These take this computer's own mouse and keyboard.
export default defineConfig({
  test: {
    include: [`tests/hardware/${TESTS[process.platform] ?? 'only-on-windows-or-macos'}.test.ts`],
    setupFiles: ['tests/support/isolate.ts'],
    testTimeout: 180_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
