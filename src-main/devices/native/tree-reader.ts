import { Failure } from '../../../src-shared/failure';
import { type Extent, type Passage, PATIENT_MS, WHOLE } from '../../ports/coverage';
import { type AppWindow, type Tree, type TreeNode, VALUE_LIMIT } from '../../ports/device';
import { descendants, shape } from '../atspi/shape';
import { withoutTree } from '../no-tree';
import type { Part, TreeSource } from './part';
import { keyed, nodeOf, type Stage, Walk } from './walk';

const READ_MS = 1600;
/** The library keeps every element that it has ever given out, and a thread for each unanswered question. */
const WORN = { parts: 100_000, unanswered: 12 };
const CELLS = new Set(['cell', 'columnheader', 'rowheader']);

export type Act = { kind: 'focus' | 'reveal' } | { kind: 'setValue'; value: number };

/** Reads trees inside a helper process. A key says the whole way to its control, so it outlasts the process. */
export class TreeReader {
  readonly source: TreeSource;
  /** What the last walks met, to spare going the whole way. */
  readonly #met = new Map<string, Map<string, Part>>();
  #parts = 0;
  #unanswered = 0;

  constructor(source: TreeSource) {
    this.source = source;
  }

  /** `isWorn` asks for this process to be replaced. */
  async read(stage: Stage, extent: Extent): Promise<{ tree: Tree; isWorn: boolean }> {
    const walk = new Walk(stage, extent, performance.now() + (extent === 'everything' ? PATIENT_MS : READ_MS));
    const tree = await this.#read(stage, walk);
    this.#met.set(stage.window.id, walk.parts);
    this.#parts += walk.parts.size;
    this.#unanswered += walk.unanswered;
    return { tree, isWorn: this.#parts > WORN.parts || this.#unanswered > WORN.unanswered };
  }

  async refresh(stage: Stage, key: string): Promise<TreeNode | undefined> {
    const part = await this.#find(stage, key);
    return part && finished(nodeOf(key, part));
  }

  async text(stage: Stage, key: string): Promise<Passage> {
    const part = await this.#find(stage, key);
    const isSecret = part?.states.includes('password');
    // Windows does not tell the length of every password, and to call that 0 would make good typing look failed.
    if (!part || (isSecret && part.value === undefined))
      throw new Failure('script', 'element-gone', 'That element has gone, or cannot be read.', 'Find it again.');
    if (isSecret) return { text: '•'.repeat(Array.from(part.value ?? '').length), coverage: WHOLE };
    if (part.role === 'textbox') return { text: nodeOf(key, part).value ?? '', coverage: WHOLE };
    const walk = new Walk(stage, 'everything', performance.now() + PATIENT_MS);
    const text = textOf(await walk.from(key, part, undefined));
    return { text, coverage: walk.coverage };
  }

  async cell(stage: Stage, key: string, row: number, column: number): Promise<TreeNode | undefined> {
    const nth = async (
      parent: [string, Part | undefined] | undefined,
      role: string,
      index: number,
    ): Promise<[string, Part] | undefined> =>
      parent && keyed(parent[0], (await parent[1]?.children()) ?? []).filter(([, part]) => part.role === role)[index];
    const found = await nth(await nth([key, await this.#find(stage, key)], 'row', row), 'cell', column);
    return found && finished(nodeOf(...found));
  }

  async act(stage: Stage, key: string, act: Act): Promise<boolean> {
    const part = await this.#find(stage, key);
    const doing = act.kind === 'setValue' ? part?.setValue?.(act.value) : part?.[act.kind]?.();
    return doing !== undefined && (await Promise.allSettled([doing]))[0].status === 'fulfilled';
  }

  async #read({ window, popups }: Stage, walk: Walk): Promise<Tree> {
    const excuse = this.source.excuse?.(window);
    if (excuse) return withoutTree('off', excuse);
    const top = await walk.inTime(this.#rootOf(window));
    if (!top || typeof top === 'string') return withoutTree(top ? 'frozen' : 'off');
    const root = await walk.from(
      `${window.id}|${window.id}`,
      top,
      window.state === 'hidden' ? undefined : window.frame,
    );
    if (!walk.hasAnswered) return withoutTree('frozen');
    if (root.children.length === 0) return withoutTree('off');
    for (const popup of popups.filter(({ id }) => !walk.filled.has(id))) {
      const key = `${window.id}|${popup.id}`;
      const part = walk.isCutShort ? undefined : await walk.inTime(this.#rootOf(popup));
      const node = typeof part === 'object' ? await walk.from(key, part, popup.frame) : undefined;
      // What has no tree is read from its pixels.
      const canvas: TreeNode = { key, role: 'canvas', name: '', states: [], bounds: popup.bounds, children: [] };
      root.children.push({ ...(node?.children.length ? node : canvas), popup: popup.id });
    }
    const omissions = walk.isCutShort
      ? ['It is too large or too slow to be read whole; its innermost parts are missing.']
      : [];
    return { root: finished(root), omissions, coverage: walk.coverage };
  }

  #rootOf(window: AppWindow): ReturnType<TreeSource['rootOf']> {
    return this.source.rootOf(window).catch(() => undefined);
  }

  /** The control as it is now. Only its parent can say that. */
  async #find(stage: Stage, key: string): Promise<Part | undefined> {
    const cut = key.lastIndexOf('/');
    if (cut < 0) {
      const surface = [stage.window, ...stage.popups].find(({ id }) => key === `${stage.window.id}|${id}`);
      const root = surface && (await this.#rootOf(surface));
      return typeof root === 'object' ? root : undefined;
    }
    const parentKey = key.slice(0, cut);
    const within = async (parent: Part | undefined): Promise<Part | undefined> =>
      keyed(parentKey, (await parent?.children().catch(() => [])) ?? []).find(([own]) => own === key)?.[1];
    return (await within(this.#met.get(stage.window.id)?.get(parentKey))) ?? within(await this.#find(stage, parentKey));
  }
}

function finished(root: TreeNode): TreeNode {
  for (const node of [...descendants(root).reverse(), root]) {
    node.name = node.name.slice(0, VALUE_LIMIT);
    if (node.value !== undefined) node.value = node.value.slice(0, VALUE_LIMIT);
    // Of a row, macOS has only cells, and of a cell only the texts and fields inside it.
    if (node.role === 'treeitem' || node.role === 'cell')
      node.name ||= descendants(node).map(wordsOf).find(Boolean) ?? '';
    shape(node);
  }
  return root;
}

function wordsOf({ role, name, value }: TreeNode): string {
  return value ?? (role === 'img' || role === 'scrollbar' ? '' : name);
}

function textOf(node: TreeNode): string {
  const inner = node.children.map(textOf);
  if (node.role === 'row') return inner.join('\t');
  const said = inner.filter(Boolean).join(CELLS.has(node.role) || node.role === 'link' ? ' ' : '\n');
  return node.value ?? (said || wordsOf(node));
}
