import { z } from 'zod';
import { bullets } from '../../../../src-shared/elements';
import { BLOCKED, type Discretion } from '../../../ports/raw';
import { rewritten } from './dump';
import { LAYOUT_SCRIPT, parseLayout } from '../../android/layout';
import { nameOfPackage } from '../../android/names';
import type { ReadablePhone } from './trees';

/** What the window manager and uiautomator printed. */
const answersSchema = z.object({ level: z.number(), layout: z.string(), dump: z.string() });
type Answers = z.infer<typeof answersSchema>;

const BLOCKED_PACKAGE = BLOCKED.toLowerCase().replace(' ', '.');
const RESTLESS = 'ERROR: could not get idle state.';
const NAMED = /(Window\{(\w+) (?:u\d+ )?)(.*)\}/g;

export function redacted({ level, layout, dump }: Answers, discretion: Discretion): Answers {
  const shown = rewritten(dump, (name, value, { password, hint }) => {
    if (name === 'text' && password === 'true' && value !== hint) return bullets(value.length);
    return /^(text|content-desc|hint|tooltip-text)$/.test(name) ? discretion.hide(value) : value;
  });
  return {
    level,
    layout: withoutBlocked(layout, discretion),
    dump: dump.includes(RESTLESS) && !shown ? RESTLESS : shown,
  };
}

/** A blocked application's windows keep their places, and nothing that names it. */
function withoutBlocked(layout: string, discretion: Discretion): string {
  const tokens = new Set<string>();
  const blocks = layout.split(/^(?= *Window #\d+ )/m).map((block) => {
    const owner = / package=([\w.]+)/.exec(block.replace(/.*/, ''))?.[1];
    if (!owner || !discretion.isBlocked(`${nameOfPackage(owner)} (${owner})`)) return block;
    tokens.add(/Window\{(\w+)/.exec(block)?.[1] ?? '');
    return block.replaceAll(owner, BLOCKED_PACKAGE);
  });
  const named = (_all: string, start: string, token: string, name: string): string =>
    `${start}${tokens.has(token) ? BLOCKED_PACKAGE : discretion.hide(name)}}`;
  return blocks.join('').replace(NAMED, named);
}

/** A phone that answers as the one in a raw file did. */
export function copiedPhone(answers: unknown): ReadablePhone {
  const { level, layout: printed, dump } = answersSchema.parse(answers);
  const parsed = parseLayout(printed);
  const layout = async (): ReturnType<ReadablePhone['layout']> => parsed;
  const run = async (script: string): Promise<string> => (script === LAYOUT_SCRIPT ? printed : dump);
  return { inputs: 0, level, layout, layoutNow: layout, shell: { run } };
}
