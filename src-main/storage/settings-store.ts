import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Failure, setupFailure } from '../../src-shared/failure';
import { type Settings, settingsSchema } from '../../src-shared/settings';
import type { SettingsStore } from '../ports/storage';
import { createQueue } from '../base/disk';
import { SETTINGS_VERSION, settingsSyntax } from './settings-syntax';
import { changeFields, contentOf, type Fields, firstIssue, isGroup, readFields } from '../base/versioned-file';

export function openSettings(home: string): SettingsStore {
  const file = path.join(home, 'settings.json');
  const inTurn = createQueue();
  const settingsOf = (fields: Fields): Settings => contentOf(file, settingsSchema, fields);

  return {
    load: () =>
      inTurn(async () => {
        try {
          return { settings: settingsOf(await readFields(file, SETTINGS_VERSION, settingsSyntax)) };
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          return { settings: settingsSchema.parse({}), problem: error.problem };
        }
      }),

    update: (change) =>
      inTurn(async () => {
        const valid = validate(change);
        const stored = await changeFields(
          file,
          SETTINGS_VERSION,
          (old) => merge(old, change, { valid, current: settingsOf(old), defaults: settingsSchema.parse({}) }),
          settingsSyntax,
        );
        return settingsOf(stored);
      }),
  };
}

function validate(change: Partial<Settings>): Settings {
  const parsed = settingsSchema.strict().safeParse(change);
  if (parsed.success) return parsed.data;
  throw setupFailure(
    'invalid-setting',
    `The settings were not changed: ${firstIssue(parsed.error)}.`,
    'Correct it and try again.',
  );
}

/**
 * Stores only what the change makes different, and drops what it returns to its default, so that a later release
 * can move the defaults. A group such as `hotkeys` is treated so member by member.
 */
function merge(stored: Fields, change: Fields, values: Record<'valid' | 'current' | 'defaults', Fields>): Fields {
  const result = { ...stored };
  for (const [key, given] of Object.entries(change)) {
    const [valid, current, defaults] = [values.valid[key], values.current[key], values.defaults[key]];
    if (isGroup(given) && isGroup(valid) && isGroup(current) && isGroup(defaults)) {
      const group = merge(isGroup(stored[key]) ? stored[key] : {}, given, { valid, current, defaults });
      result[key] = Object.keys(group).length > 0 ? group : undefined;
    } else if (!isDeepStrictEqual(valid, current)) {
      result[key] = isDeepStrictEqual(valid, defaults) ? undefined : valid;
    }
    if (result[key] === undefined) delete result[key];
  }
  return result;
}
