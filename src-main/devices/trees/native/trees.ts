import { Failure, hasCode } from '../../../../src-shared/failure';
import { type Extent, type Passage, PATIENT_MS } from '../../../ports/coverage';
import type { AppWindow, Screen, Tree, TreeNode, Trees } from '../../../ports/device';
import type { Discretion, RawTrees } from '../../../ports/raw';
import { hiddenIn } from '../../hiding';
import { withoutTree } from '../../no-tree';
import { abortable } from '../../../base/signals';
import type { Helper } from '../../native/helper';
import type { TreeSource } from './part';
import { type Act, notAnswering, TreeReader } from './tree-reader';
import type { Stage } from './walk';

const ANSWER_MS = { read: 1950, refresh: 2000, cell: 2000, act: 2000, text: PATIENT_MS + 5000, raw: PATIENT_MS };

type Question = keyof typeof ANSWER_MS;
type Answer<Q extends Question> = Awaited<ReturnType<TreeReader[Q]>>;

/** Trees through a helper, which is replaced when an application has tied it up. */
export class NativeTrees implements Trees {
  readonly #helper: Pick<Helper, 'call' | 'renew'>;
  readonly #source: RawTrees['source'];
  readonly #screen: Pick<Screen, 'windows'>;
  #ready: Promise<unknown> = Promise.resolve();

  constructor(helper: Pick<Helper, 'call' | 'renew'>, screen: Pick<Screen, 'windows'>, source: RawTrees['source']) {
    this.#source = source;
    this.#helper = helper;
    this.#screen = screen;
  }

  async read(
    window: AppWindow,
    _popups: unknown,
    extent: Extent,
    signal: AbortSignal,
    _undisturbed?: unknown,
    goesOn?: boolean,
  ): Promise<Tree> {
    const stage = stageOf(window, await abortable(this.#screen.windows(), signal));
    const ms = extent === 'everything' ? ANSWER_MS.text : ANSWER_MS.read;
    const answer = await abortable(this.#ask('read', [stage, extent, goesOn], ms), signal);
    if (answer === 'frozen') return withoutTree('frozen');
    if (answer.isWorn) this.#renew();
    return answer.tree;
  }

  async refresh(key: string): Promise<TreeNode | undefined> {
    const stage = await this.#stageOfKey(key);
    return stage && answered(await this.#ask('refresh', [stage, key]));
  }

  async passage(key: string, signal: AbortSignal): Promise<Passage> {
    const stage = await abortable(this.#stageOfKey(key), signal);
    if (!stage) throw new Failure('script', 'element-gone', "That element's window has closed.", '');
    return answered(await abortable(this.#ask('text', [stage, key]), signal));
  }

  async cell(tableKey: string, row: number, column: number): Promise<TreeNode | undefined> {
    const stage = await this.#stageOfKey(tableKey);
    return stage && answered(await this.#ask('cell', [stage, tableKey, row, column]));
  }

  async reveal(key: string, edge?: 'top' | 'bottom'): Promise<boolean> {
    return !edge && this.#act(key, { kind: 'reveal' });
  }

  focus(key: string): Promise<boolean> {
    return this.#act(key, { kind: 'focus' });
  }

  setValue(key: string, value: number): Promise<boolean> {
    return this.#act(key, { kind: 'setValue', value });
  }

  async raw(windows: readonly AppWindow[], popups: readonly AppWindow[], discretion: Discretion): Promise<RawTrees> {
    const answers: Record<string, unknown> = {};
    for (const window of [...windows, ...popups]) {
      answers[window.id] = await this.#ask('raw', [window]);
    }
    return { source: this.#source, answers: hiddenIn(answers, discretion) };
  }

  /** Changes are noticed by their redraws alone. */
  onChange(): () => void {
    return () => {};
  }

  async #act(key: string, act: Act): Promise<boolean> {
    const stage = await this.#stageOfKey(key);
    return stage !== undefined && (await this.#ask('act', [stage, key, act])) === true;
  }

  async #stageOfKey(key: string): Promise<Stage | undefined> {
    const stack = await this.#screen.windows();
    const window = stack.find(({ id }) => key.startsWith(`${id}|`));
    return window && stageOf(window, stack);
  }

  async #ask<Q extends Question>(
    question: Q,
    args: Parameters<TreeReader[Q]>,
    ms = ANSWER_MS[question],
  ): Promise<Answer<Q> | 'frozen'> {
    const ready = this.#ready;
    await ready;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<'frozen'>((resolve) => (timer = setTimeout(resolve, ms, 'frozen')));
    const asked = this.#helper.call('tree', question, args).catch((error: unknown) => {
      // One application's tree can crash the library. That is no loss of the device.
      if (hasCode(error, 'helper-ended')) return 'frozen';
      throw error;
    }) as Promise<Answer<Q> | 'frozen'>;
    const answer = await Promise.race([asked, late]).finally(() => clearTimeout(timer));
    if (answer === 'frozen' && ready === this.#ready) this.#renew();
    return answer;
  }

  #renew(): void {
    this.#helper.renew();
    this.#ready = this.#helper.call('prepareTrees').catch(() => {});
  }
}

/** Without a helper, for elements that can neither block nor crash. */
export function localTrees(elements: TreeSource, screen: Pick<Screen, 'windows'>, source: RawTrees['source']): Trees {
  const reader = new TreeReader(elements);
  const call = async (name: string, question: Question, args: unknown[]): Promise<unknown> =>
    name === 'tree' ? (Reflect.apply(reader[question], reader, args) as unknown) : undefined;
  return new NativeTrees({ call: call as Helper['call'], renew() {} }, screen, source);
}

function stageOf(window: AppWindow, stack: readonly AppWindow[]): Stage {
  const shown = stack.filter(({ id, state }) => id !== window.id && state !== 'hidden');
  return {
    window,
    popups: shown.filter(({ kind, owner }) => kind === 'popup' && owner === window.id),
    others: shown.filter(({ kind, pid }) => kind !== 'popup' && pid === window.pid).map(({ frame }) => frame),
  };
}

function answered<T>(answer: T | 'frozen'): T {
  if (answer !== 'frozen') return answer;
  throw notAnswering();
}
