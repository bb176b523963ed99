import { Failure } from '../../src-shared/failure';
import { contains, type Point, toScreen } from '../../src-shared/geometry';
import type { Meaning } from '../../src-shared/trace';
import { clock } from '../base/clock';
import type { Control } from '../screen/control';
import type { Observer } from '../screen/observer';
import { placeholder } from '../screen/redactor';
import type { Documents } from '../ports/documents';
import type { Args, CallName } from './api';
import type { Target } from './arguments';
import type { Files } from './files';
import type { Hands } from './hands';
import { exists, find, findAll, read, waitFor } from './looks';
import { refuseRedacted, type Secrets } from './secrets';
import { choose } from './input/choices';
import { press, type } from './input/keyboard';
import { menu } from './input/menu';
import { click, drag, hover, longPress, scroll } from './input/pointer';
import { focus, infoOf, launch, open } from './input/windows';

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
  /** The verifier's look, which must leave the work where it is. */
  isInspecting?: boolean;
  log(text: string): void;
  /** Hears what a call that only looks has found for a target. */
  onMatch?(target: Target, controls: readonly Control[]): void;
}

type Calls = { [N in Exclude<CallName, 'each'>]: (context: CallContext, args: Args<N>) => unknown };

async function readable({ files, hands }: CallContext, written: string): Promise<string> {
  const { path } = await files.existing(written);
  await hands.gate.admitFile(path);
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

  find,
  findAll,
  exists,
  waitFor,
  read,
  windows: async ({ hands: { sight } }) =>
    sight
      .allowed(await sight.stack())
      .filter(({ kind }) => kind !== 'shell')
      .map(infoOf),

  'files.list': ({ files }, [folder]) => files.list(folder),
  'files.stat': ({ files }, [file]) => files.stat(file),
  'files.read': async (context, [file, options]) =>
    context.documents.readText(await readable(context, file), context.hands.signal, options),
  'files.rows': async (context, [file, options]) =>
    context.documents.readTable(await readable(context, file), context.hands.signal, options),

  async at({ observer }, [x, y]): Promise<Point> {
    const projection = await observer.lastProjection();
    const { width, height } = projection.image;
    if (contains<'image'>({ x: 0, y: 0, width, height }, { x, y })) return toScreen(projection, { x, y });
    throw new Failure('script', 'off-screen', `${x},${y} is outside the ${width}x${height} observation.`, '');
  },
  wait: ({ hands }, [ms]) => clock.sleep(ms, hands.signal),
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
  recall({ notes, secrets }, [key]): unknown {
    const json = notes.get(key);
    // A resumed run has its notes from the disk.
    refuseRedacted(json ?? '', secrets.names.map(placeholder), `The note ${JSON.stringify(key)}`);
    return json === undefined ? undefined : JSON.parse(json);
  },
};
