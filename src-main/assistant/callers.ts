import { modeSchema } from '../../src-shared/action';
import { ASKING_TITLE } from '../../src-shared/bridge';
import type { Settings } from '../../src-shared/settings';
import { MarkIds } from '../screen/mark-ids';

/** Who gives the orders: the user, a program of theirs, or another program's model. */
export type Caller = 'person' | 'program' | 'model';

export interface Terms {
  /** A program observes and then acts, so its marks last from call to call. Otherwise each run has its own. */
  marks?: MarkIds;
  /** As in `RunOrder`. */
  isRelayed: boolean;
  /** The settings as they hold for this caller. */
  held(now: Settings): Settings;
}

export function termsFor(caller: Caller): Terms {
  const held = caller === 'model' ? tightening() : (now: Settings) => now;
  return {
    marks: caller === 'person' ? undefined : new MarkIds(),
    isRelayed: caller === 'model',
    // One run may have the desktop while another, on another device, asks there. It must not answer for the person.
    held: (now) => held({ ...now, blockedApps: [ASKING_TITLE, ...now.blockedApps] }),
  };
}

/**
 * A model could loosen the settings with the mouse, in the overlay or in an editor. So the overlay is blocked, and
 * the mode, the limits and the blocked applications only get stricter.
 */
function tightening(): Terms['held'] {
  let held: Settings | undefined;
  return (now) => {
    const before = held ?? now;
    return (held = {
      ...now,
      // The schema lists the strictest first.
      mode: modeSchema.options.find((mode) => mode === before.mode || mode === now.mode) ?? now.mode,
      maxSteps: Math.min(before.maxSteps, now.maxSteps),
      maxCost: Math.min(before.maxCost, now.maxCost),
      blockedApps: [...new Set(['OSCAR', ...before.blockedApps, ...now.blockedApps])],
    });
  };
}
