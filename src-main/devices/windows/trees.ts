import { messageOf } from '../../../src-shared/failure';
import type { AppWindow } from '../../ports/device';
import type { TreeSource } from '../trees/native/part';
import { isAboveUs } from './barriers';
import { answers, classicTree } from './controls';
import { automationSource, type Top } from '../trees/native/automation/source';
import { Automation } from './uia';
import { user } from './win32';

const ELEVATED = 'It runs as administrator, so it can be seen but not used. Ask the user to do what is needed in it.';

export function windowsTrees(): TreeSource {
  let automation: Automation | undefined;
  let trouble: string | undefined;
  try {
    automation = Automation.open();
  } catch (error) {
    trouble = `UI Automation cannot be used (${messageOf(error)}), so only classic controls are read, and the rest from pixels.`;
  }
  const topOf = async (window: AppWindow): Promise<Top | 'frozen' | undefined> => {
    const handle = Number(window.id);
    if (!answers(handle)) return 'frozen';
    const found = await automation?.elementOf(handle).catch(() => undefined);
    const element = found ?? (window.kind === 'shell' ? undefined : classicTree(handle));
    return element && { element, zoom: user.GetDpiForWindow(handle) / 96 };
  };
  return { ...automationSource(topOf), trouble, whyNoTree: ({ pid = 0 }) => (isAboveUs(pid) ? ELEVATED : undefined) };
}
