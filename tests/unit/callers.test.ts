import { expect, test } from 'vitest';
import { termsFor } from '../../src-main/assistant/callers';
import { settingsSchema } from '../../src-shared/settings';

const strict = settingsSchema.parse({ mode: 'supervised', maxSteps: 5, maxCost: 1, blockedApps: ['Bank'] });
const loose = settingsSchema.parse({ mode: 'auto', maxSteps: 50, maxCost: 9, blockedApps: [], model: 'other' });

test("another program's model follows stricter settings, and never looser ones", () => {
  const terms = termsFor('model');
  expect(terms.held(loose)).toEqual({ ...loose, blockedApps: ['OSCAR', 'OSCAR asks'] });
  terms.held(strict);
  expect(terms.held(loose)).toEqual({ ...strict, blockedApps: ['OSCAR', 'OSCAR asks', 'Bank'], model: 'other' });
});

test.each(['person', 'program'] as const)(
  'a %s gets the settings as they are, but cannot answer for the person either',
  (caller) => {
    const terms = termsFor(caller);
    terms.held(strict);
    expect(terms.held(loose)).toEqual({ ...loose, blockedApps: ['OSCAR asks'] });
  },
);
