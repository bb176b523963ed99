import { defineConfig } from 'vitest/config';

// ANDROID_SERIAL=emulator-5554 npx vitest run --config tests/hardware/android.config.ts
export default defineConfig({
  test: {
    include: ['tests/hardware/android.test.ts'],
    testTimeout: 600_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 90_000 } },
  },
});
