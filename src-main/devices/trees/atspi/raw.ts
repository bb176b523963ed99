import { z } from 'zod';
import { rectSchema } from '../../../../src-shared/geometry';
import { gapsOf } from '../../../ports/coverage';
import type { AppWindow, Tree, Trees } from '../../../ports/device';
import type { Discretion, RawTrees } from '../../../ports/raw';
import { DAEMON } from '../../freedesktop/bus-connection';
import type { Session } from '../../freedesktop/session';
import { hiddenNumber, hiddenText } from '../../hiding';
import { withoutTree } from '../../no-tree';
import { openAccessibilityBus } from './bus';
import type { Surface, Surfaces } from './placement';
import { REGISTRY, Registry } from './registry';
import { descendants } from './shape';
import { type Answers, Tape, tapeSchema } from './tape';
import { AtspiTrees } from './trees';

const MOST_CELLS = 5000;
const never = new AbortController().signal;

const answersSchema = z.object({
  calls: tapeSchema,
  /** Only on Wayland, by window. */
  surfaces: z.record(z.string(), z.object({ rect: rectSchema, density: z.number() })).optional(),
  /** The process that answered for each window, which in a sandbox is not the window's own. */
  owners: z.record(z.string(), z.number()),
});

/** The applications' answers to all that looking at these windows asks. */
export async function taped(
  session: Session,
  surfaces: Surfaces | undefined,
  [windows, popups, discretion]: Parameters<NonNullable<Trees['raw']>>,
): Promise<RawTrees> {
  const tape = new Tape({}, await openAccessibilityBus(session));
  const registry = new Registry(tape);
  const trees = new AtspiTrees(registry, surfaces);
  const programs = new Set([DAEMON, REGISTRY]);
  const owners: Record<string, number> = {};
  try {
    for (const window of windows) {
      const program = (await askAll(trees, window, popups))?.key.split('/')[0];
      const pid = program && registry.application(program)?.pid;
      if (program) programs.add(program);
      if (pid) owners[window.id] = pid;
    }
  } finally {
    tape.close();
  }
  // To find a window's owner, other programs may have been asked for their titles.
  const kept = Object.entries(tape.answers).filter(([program]) => programs.has(program));
  const calls = Object.fromEntries(kept.map(([program, own]) => [program, discreet(own, discretion)]));
  const placed = await surfaces?.();
  return { source: 'atspi', answers: { calls, owners, surfaces: placed && Object.fromEntries(placed) } };
}

async function askAll(trees: Trees, window: AppWindow, popups: readonly AppWindow[]): Promise<Tree['root']> {
  const { root, coverage } = await trees.read(window, popups, 'everything', never);
  if (!root) return undefined;
  for (const extent of ['all', 'showing'] as const) await trees.read(window, popups, extent, never);
  const textOf = async (key: string): Promise<string> =>
    (await trees.passage(key, never).catch(() => undefined))?.text ?? '';
  await textOf(root.key);
  // A window's text leaves out its popups, and these are asked for in their own ways.
  const apart = descendants(root).filter(
    ({ popup, role, states }) => popup ?? (role === 'combobox' || states.includes('password')),
  );
  for (const { key } of apart) await textOf(key);
  for (const { key = '' } of gapsOf(coverage).filter(({ why }) => why === 'sheet')) {
    const rows = (await textOf(key)).split('\n').map((line) => line.split('\t'));
    const cells = rows.flatMap((texts, row) => texts.map((_, column) => [row, column] as const));
    for (const place of cells.slice(0, MOST_CELLS)) await trees.cell(key, ...place).catch(() => undefined);
  }
  return root;
}

/** Names on the bus and paths of objects are no text of the user's, and a short secret may happen to be part of one. */
function discreet(answers: Answers[string], discretion: Discretion): Answers[string] {
  const hidden = (value: unknown): unknown => {
    if (typeof value === 'string')
      return /^(:\d+\.\d+$|org\.a11y\.atspi\.\w+$)/.test(value) ? value : hiddenText(value, discretion);
    if (Array.isArray(value)) return isReference(value) ? value : value.map(hidden);
    if (typeof value !== 'object' || value === null) return typeof value === 'bigint' ? Number(value) : value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, hidden(inner)]));
  };
  const entries = Object.entries(answers).map(([question, answer]): [string, unknown[] | string] => {
    if (typeof answer === 'string') return [question, answer];
    const isShown = question.includes('"CurrentValue"');
    return [
      question,
      isShown ? answer.flatMap((number) => hiddenNumber(Number(number), discretion) ?? []) : answer.map(hidden),
    ];
  });
  return Object.fromEntries(entries);
}

function isReference([program, path, more]: unknown[]): boolean {
  return more === undefined && /^(:\d+\.\d+)?$/.test(String(program)) && /^(\/\w+)+$/.test(String(path));
}

/** From what a raw file holds. */
export function tapedTrees(answers: unknown): Trees {
  const { calls, surfaces, owners } = answersSchema.parse(answers);
  const placed = surfaces && (async (): Promise<Map<string, Surface>> => new Map(Object.entries(surfaces)));
  const trees = new AtspiTrees(new Registry(new Tape(calls)), placed);
  const readOwn = trees.read.bind(trees);
  const read: Trees['read'] = async (window, popups, extent, signal) => {
    const pid = owners[window.id];
    return pid === undefined ? withoutTree('off') : readOwn({ ...window, pid }, popups, extent, signal);
  };
  return Object.assign(trees, { read });
}
