import type { Element } from '../../src-shared/elements';
import { Failure } from '../../src-shared/failure';
import { contains, type Point, toScreen } from '../../src-shared/geometry';
import type { Meaning } from '../../src-shared/trace';
import { pause } from '../grounding/activity';
import { type Control, descendants, isEditable } from '../grounding/control';
import { partsOf } from '../grounding/date-parts';
import type { Observer } from '../grounding/observer';
import type { Documents } from '../ports/documents';
import type { Args, CallName } from './api';
import type { Target } from './arguments';
import type { Files } from './files';
import type { Hands } from './hands';
import { FIND_TIMEOUT_MS } from './locator';
import type { Depth } from './search';
import type { Secrets } from './secrets';
import { choose } from './verbs/choices';
import { press, type } from './verbs/keyboard';
import { menu } from './verbs/menu';
import { click, drag, hover, longPress, scroll } from './verbs/pointer';
import { focus, infoOf, launch, open } from './verbs/windows';

const MAX_NOTES_LENGTH = 2_000_000;

/** What lasts from one script of a run to the next. */
export interface Belongings {
  observer: Observer;
  files: Files;
  documents: Documents;
  secrets: Secrets;
  /** As JSON. */
  notes: Map<string, string>;
  /** Hears what each mark id and point of a script stood for. */
  onTarget?: (meaning: Meaning) => void;
}

export interface CallContext extends Belongings {
  hands: Hands;
  /** Within a check nothing waits, as the whole check is tried again. */
  isChecking: boolean;
  log(text: string): void;
  /** Hears what a call that only looks has found for a target. */
  onMatch?(target: Target, controls: readonly Control[]): void;
}

type Calls = { [N in Exclude<CallName, 'each'>]: (context: CallContext, args: Args<N>) => unknown };

function patience({ isChecking }: CallContext, timeout = FIND_TIMEOUT_MS): number {
  return isChecking ? 0 : timeout;
}

function handOut({ sight, locator }: Hands, control: Control): Element {
  const element = sight.ids.elementOf(control);
  locator.search.issue(element.id);
  return element;
}

/** A script that has waited for something in another window goes on working there. */
function turnTo({ hands, isChecking }: CallContext, control: Control): Element {
  if (!isChecking && control.window.state === 'focused') hands.front.set(control.window, hands.overseer.holds);
  return handOut(hands, control);
}

async function textOf({ sight, signal }: Hands, control: Control): Promise<string> {
  if (control.states.includes('password')) return '';
  if (/^(slider|progressbar)$/.test(control.role) || partsOf(control).length > 0) return control.value ?? '';
  const phrases = [control, ...descendants(control)]
    .filter(({ source }) => source === 'pixels')
    .map(({ name }) => name);
  const isInTree = control.source === 'tree' && !/^(window|canvas):/.test(control.key);
  const text = isInTree ? sight.redactor.text(await sight.device.trees.text(control.key, signal)) : '';
  const whole = [text, ...phrases].filter(Boolean).join('\n');
  return whole || (isEditable(control) ? '' : (control.value ?? control.name));
}

async function everyMatch(context: CallContext, target: Target, depth: Depth): Promise<Control[]> {
  const controls = await context.hands.locator.all(target, depth, context.hands.signal);
  context.onMatch?.(target, controls);
  return controls;
}

async function readable({ files, hands }: CallContext, written: string): Promise<string> {
  const { path } = await files.existing(written);
  await hands.overseer.admitFile(path);
  return files.fetch(path);
}

export const CALLS: Calls = {
  click: ({ hands }, args) => click(hands, args),
  hover: ({ hands }, args) => hover(hands, args),
  drag: ({ hands }, [from, to, options]) => drag(hands, 'drag', from, to, options?.holding),
  swipe: ({ hands }, [from, to]) => drag(hands, 'swipe', from, to),
  scroll: ({ hands }, args) => scroll(hands, args),
  longPress: ({ hands }, args) => longPress(hands, args),
  type: ({ hands, secrets }, args) => type(hands, args, secrets),
  press: ({ hands }, args) => press(hands, args),
  choose: ({ hands }, args) => choose(hands, args),
  menu: ({ hands }, args) => menu(hands, args),
  launch: ({ hands }, args) => launch(hands, args),
  open: ({ hands }, args) => open(hands, args),
  focus: ({ hands }, args) => focus(hands, args),

  async find(context, [target, options]) {
    const { locator, signal } = context.hands;
    const { control } = await locator.one(
      target,
      { purpose: 'look', timeout: patience(context, options?.timeout) },
      signal,
    );
    context.onMatch?.(target, [control]);
    return turnTo(context, control);
  },
  findAll: async (context, [query]) =>
    (await everyMatch(context, query, 'all')).map((control) => handOut(context.hands, control)),
  exists: async (context, [target]) => (await everyMatch(context, target, 'if-missing')).length > 0,
  async waitFor(context, [targets, { gone = false, timeout } = {}]) {
    const { locator, signal } = context.hands;
    const match = await locator.waitFor(targets, gone, patience(context, timeout), signal);
    if (!match) return true;
    context.onMatch?.(match.target, [match.control]);
    return turnTo(context, match.control);
  },
  read(context, [target]) {
    const { hands } = context;
    const wish = { purpose: 'look', timeout: patience(context) } as const;
    return hands.locator.using(target, wish, hands.signal, ({ control }) => textOf(hands, control));
  },
  windows: async ({ hands: { sight } }) =>
    sight
      .allowed(await sight.stack())
      .filter(({ kind }) => kind !== 'shell')
      .map(infoOf),

  'files.list': async ({ files, hands: { sight } }, [folder]) =>
    (await files.list(folder)).map((file) => ({
      ...file,
      name: sight.redactor.text(file.name),
      path: sight.redactor.text(file.path),
    })),
  'files.stat': ({ files }, [file]) => files.stat(file),
  async 'files.read'(context, [file]) {
    const { sight, signal } = context.hands;
    return sight.redactor.text(await context.documents.readText(await readable(context, file), signal));
  },
  async 'files.rows'(context, [file, options]) {
    const { sight, signal } = context.hands;
    const rows = await context.documents.readTable(await readable(context, file), signal, options);
    return rows.map((row) =>
      Object.fromEntries(
        Object.entries(row).map(([header, cell]) => [sight.redactor.text(header), sight.redactor.text(cell)]),
      ),
    );
  },

  async at({ observer }, [x, y]): Promise<Point> {
    const projection = await observer.lastProjection();
    const { width, height } = projection.image;
    if (contains<'image'>({ x: 0, y: 0, width, height }, { x, y })) return toScreen(projection, { x, y });
    throw new Failure('script', 'off-screen', `${x},${y} is outside the ${width}x${height} observation.`, '');
  },
  wait: ({ hands }, [ms]) => pause(ms, hands.signal),
  secret: ({ secrets }, [name]) => secrets.token(name),
  log: (context, values) =>
    context.log(
      context.secrets.shown(
        values.map((value) => (typeof value === 'string' ? value : String(JSON.stringify(value)))).join(' '),
      ),
    ),
  remember({ notes }, [key, value]) {
    const json = JSON.stringify(value ?? null);
    const others = [...notes].reduce((sum, [name, note]) => sum + (name === key ? 0 : note.length), 0);
    if (others + json.length > MAX_NOTES_LENGTH) {
      throw new Failure(
        'script',
        'too-long',
        `Notes are limited to ${MAX_NOTES_LENGTH} characters in all.`,
        'Read the data again where it is needed.',
      );
    }
    notes.set(key, json);
  },
  recall({ notes }, [key]): unknown {
    const json = notes.get(key);
    return json === undefined ? undefined : JSON.parse(json);
  },
};
