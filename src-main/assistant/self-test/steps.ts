import { type Diagnosis, failedBy, type Failure, setupFailure } from '../../../src-shared/failure';
import type { Point } from '../../../src-shared/geometry';
import { clock } from '../../base/clock';
import type { AppWindow, Device, Gesture, TreeNode } from '../../ports/device';

/** How long an application gets to show what it was sent. */
export const PATIENCE_MS = 10_000;
const POLL_MS = 50;

export const NEVER = new AbortController().signal;
export const ASCII = 'a_b+c@x.io "<{|}>" 100%s';

/** The first result that is truthy, or nothing once the time is up. */
export async function eventually<T>(attempt: () => Promise<T | false | undefined>, ms: number): Promise<T | undefined> {
  for (const deadline = clock.now() + ms; ; await clock.sleep(POLL_MS)) {
    const isLast = clock.now() >= deadline;
    const result = await attempt();
    if (result || isLast) return result || undefined;
  }
}

export function fault(message: string, remedy: string): Failure {
  return setupFailure('self-test', message, remedy);
}

/** One line of the report. `prove` says what it saw, or throws. */
export async function proof(name: string, prove: () => Promise<string>): Promise<Diagnosis> {
  try {
    return { name: `Self-test, ${name}`, status: 'ok', detail: await prove() };
  } catch (error) {
    return { name: `Self-test, ${name}`, ...failedBy(error, 'Try again.') };
  }
}

export async function nodesOf({ trees }: Device, window: AppWindow): Promise<TreeNode[]> {
  const flat = (node: TreeNode): TreeNode[] => [node, ...node.children.flatMap(flat)];
  const { root } = await trees.read(window, [], 'showing', NEVER);
  return root ? flat(root) : [];
}

export function tap(point: Point): Gesture {
  return { kind: 'click', point, button: 'left', count: 1, holding: [] };
}
