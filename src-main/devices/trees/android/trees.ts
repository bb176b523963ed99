import { scriptFailure } from '../../../../src-shared/failure';
import { sameRect } from '../../../../src-shared/geometry';
import { clock } from '../../../base/clock';
import { type Coverage, coverageOf, type Passage } from '../../../ports/coverage';
import type { AppWindow, Tree, TreeNode, Trees } from '../../../ports/device';
import type { Discretion, RawTrees } from '../../../ports/raw';
import { Listeners } from '../../listeners';
import { descendants } from '../atspi/shape';
import { bareNode, emptyTree, withoutTree } from '../../no-tree';
import { abortable } from '../../../base/signals';
import { parseDump } from './dump';
import { type Layout, LAYOUT_SCRIPT } from '../../android/layout';
import { type ViewTree, mapViews, textOf } from './nodes';
import { BARRIERS, type Phone } from '../../android/phone';
import { redacted } from './raw';

/** A dump stands for as long as it took, up to this, unless there is input or another window comes up. */
const BELIEVED_MS = 1500;
/** Finding out that a screen never rests takes ten seconds, so it is not asked again for this long. */
const RESTLESS_MS = 20_000;
const TRIES = 3;
const MAX_FIELDS = 2000;

/** A file of its own each time: uiautomator exits with 0 when it fails, and leaves an old dump where it was. */
const DUMP_SCRIPT = [
  'file="${TMPDIR:-/data/local/tmp}/oscar-$$-$RANDOM.xml"',
  `trap 'rm -f "$file"' EXIT`,
  'uiautomator dump "$file"',
  'cat "$file" 2>/dev/null',
].join('; ');

const REASONS = {
  restless: 'Android cannot list the controls of a screen that keeps moving, as a video or a timer does.',
  failed: "Android's uiautomator gave no list of controls. Another automation tool may be holding it.",
  blank: 'The application names none of its controls.',
};

/** What reading needs of a phone. */
export type ReadablePhone = Pick<Phone, 'inputs' | 'level' | 'layout' | 'layoutNow'> & {
  shell: Pick<Phone['shell'], 'run'>;
};

export interface Reading {
  layout: Layout;
  /** What uiautomator printed, unless that is of another window. */
  printed: string;
  mapped?: ViewTree;
  reason?: keyof typeof REASONS;
  /** The count of inputs when it began. */
  inputs: number;
  until: number;
}

function isSameScene(a: Layout, b: Layout): boolean {
  return a.active?.token === b.active?.token && sameRect(a.screen, b.screen) && a.barrier === b.barrier;
}

/** What is scrolled away is not in a dump at all. */
function coverageWithin(node: TreeNode): Coverage {
  const panes = [node, ...descendants(node)].filter(({ states }) => states.includes('partial'));
  return coverageOf(panes.map(({ key }) => ({ why: 'virtualised', key })));
}

/** Trees from `uiautomator dump`, which reads only the active window, once that has rested for a second. */
export class AndroidTrees implements Trees {
  private last?: Reading;
  /** Two dumps at once break each other. */
  private pending?: Promise<Reading>;
  private signature = '';
  private readonly firstTexts = new Map<string, string>();
  private readonly listeners = new Listeners();

  constructor(private readonly phone: ReadablePhone) {}

  async read(window: AppWindow, _popups: unknown, _extent: unknown, signal: AbortSignal): Promise<Tree> {
    const isFront = ({ windows }: Layout): boolean =>
      windows.some(({ id, state }) => id === window.id && state === 'focused');
    const before = await abortable(this.phone.layout(), signal);
    const reading = isFront(before) ? await abortable(this.current(), signal) : undefined;
    const { windows, active, barrier } = reading?.layout ?? before;
    if (barrier) return emptyTree(window, `${BARRIERS[barrier]} Ask the user to unlock it.`);
    if (!reading || !isFront(reading.layout)) {
      // In a split screen the other half can be seen and touched, so its pixels are read.
      const isBeside = window.kind === 'normal' && window.state === 'shown' && active?.kind === 'normal';
      return isBeside ? withoutTree('off') : emptyTree(window);
    }

    const { mapped, reason } = reading;
    const secure = active?.isSecure ? ['The application forbids screenshots, so its pixels are black.'] : [];
    if (!mapped) return withoutTree('off', REASONS[reason ?? 'failed'], ...secure);
    // Suggestions under a field never become the active window.
    const suggestions = windows
      .filter((one) => one.kind === 'popup' && one.owner === window.id && one !== active)
      .map(({ id, bounds }) => ({ ...bareNode(`canvas:${id}`, 'canvas', bounds), popup: id }));
    const views = active?.kind === 'popup' ? { ...mapped.root, popup: active.id } : mapped.root;
    const coverage = coverageWithin(mapped.root);
    return {
      root: { ...bareNode(`window:${window.id}`, 'window', window.bounds), children: [views, ...suggestions] },
      omissions: [...(coverage.kind === 'partial' ? ['It scrolls, and only what shows is listed.'] : []), ...secure],
      coverage,
    };
  }

  async refresh(key: string): Promise<TreeNode | undefined> {
    const node = (await this.current()).mapped?.byKey.get(key)?.node;
    return node && { ...node, children: [] };
  }

  async passage(key: string, signal: AbortSignal): Promise<Passage> {
    const { mapped, layout } = await abortable(this.current(), signal);
    const isWindow = layout.windows.some(({ id, state }) => key === `window:${id}` && state === 'focused');
    const node = isWindow ? mapped?.root : mapped?.byKey.get(key)?.node;
    if (mapped && node) return { text: textOf(node, mapped.byKey), coverage: coverageWithin(node) };
    throw scriptFailure('element-gone', 'That control is no longer on the screen.', 'Look again.');
  }

  async raw(windows: readonly AppWindow[], popups: readonly AppWindow[], discretion: Discretion): Promise<RawTrees> {
    const { printed, layout } = await this.current();
    const isAllowed = [...windows, ...popups].some(({ id }) => id === layout.active?.id);
    const answers = {
      level: this.phone.level,
      layout: await this.phone.shell.run(LAYOUT_SCRIPT),
      dump: isAllowed ? printed : '',
    };
    return { source: 'android', answers: redacted(answers, discretion) };
  }

  cell = async (): Promise<undefined> => undefined;
  reveal = async (): Promise<boolean> => false;
  focus = async (): Promise<boolean> => false;
  setValue = async (): Promise<boolean> => false;

  /** Android announces nothing to the shell, so a change is told of when a dump differs from the one before. */
  onChange(listener: () => void): () => void {
    return this.listeners.add(listener);
  }

  /** A reading that began after the last input, of the window that is now in front. */
  async current(): Promise<Reading> {
    const { inputs } = this.phone;
    for (;;) {
      const layout = await this.phone.layout();
      const { last } = this;
      const isAfterInput = last !== undefined && (last.inputs >= inputs || last.reason === 'restless');
      if (isAfterInput && clock.now() < last.until && isSameScene(last.layout, layout)) return { ...last, layout };
      this.pending ??= this.dump().finally(() => (this.pending = undefined));
      const reading = await this.pending;
      if (reading.inputs >= inputs) return reading;
    }
  }

  private async dump(): Promise<Reading> {
    const { inputs, shell } = this.phone;
    const began = clock.now();
    for (let tries = 1; ; tries++) {
      const printed = await shell.run(DUMP_SCRIPT);
      const layout = await this.phone.layoutNow();
      const { active, dp, barrier } = layout;
      const view = parseDump(printed);
      const isRestless = !view && printed.includes('could not get idle state');
      // Between two windows there is no root, or the views are those of the application that has just left.
      const isOwn = view !== undefined && active !== undefined && view.attributes.package === active.package;
      if (!isOwn && !isRestless && !barrier && tries < TRIES) continue;

      if (this.firstTexts.size > MAX_FIELDS) this.firstTexts.clear();
      const options = { dp, inPopup: active?.kind === 'popup', firstTexts: this.firstTexts };
      const mapped = isOwn && !barrier ? mapViews(view, { ...options, token: active.token }) : undefined;
      const isBlank = mapped && [...mapped.byKey.values()].every(({ node }) => !node.name && node.role !== 'textbox');
      const now = clock.now();
      this.last = {
        layout,
        printed: view && !mapped ? '' : printed,
        mapped: isBlank ? undefined : mapped,
        reason: isRestless ? 'restless' : isBlank ? 'blank' : undefined,
        inputs,
        until: now + (isRestless ? RESTLESS_MS : Math.min(BELIEVED_MS, now - began)),
      };
      this.tellIfChanged(JSON.stringify([layout.windows, mapped?.root]));
      return this.last;
    }
  }

  private tellIfChanged(signature: string): void {
    if (signature === this.signature) return;
    this.signature = signature;
    this.listeners.tell();
  }
}
