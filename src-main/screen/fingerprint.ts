import { createHash } from 'node:crypto';
import type { WindowView } from './control';

const CLOCK = /\d{1,2}:\d\d(:\d\d)?(\.\d+)?|\d+(\.\d+)? ?(s|secs?|seconds?|ms)\b/g;
const TELLING = new Set(['checked', 'mixed', 'selected', 'expanded', 'pressed', 'disabled']);

/** The same for two looks that show the same content, wherever the focus is and whatever a clock says. */
export function fingerprint(views: readonly WindowView[]): string {
  const lines = views.flatMap(({ controls }) =>
    controls
      .filter(({ presence, role }) => presence === 'visible' && role !== 'tooltip')
      .map(({ role, name, value, states }) =>
        [role, name, value, states.filter((state) => TELLING.has(state))].join('|'),
      ),
  );
  return createHash('sha1').update(lines.join('\n').replace(CLOCK, '')).digest('base64');
}
