import { setImmediate as breathe } from 'node:timers/promises';
import { messageOf, scriptFailure, setupFailure } from '../../../src-shared/failure';
import { type Rect, sameRect } from '../../../src-shared/geometry';
import { parseChord } from '../../../src-shared/keys';
import { Progress } from '../../base/progress';
import { serveProcess } from '../../base/worker-calls';
import type { Capture, PersonInput } from '../../ports/device';
import { changesBetween } from '../differences';
import { focusLost } from '../failures';
import { isHotkey } from '../gestures';
import { Copies } from './copies';
import { HeldInputs } from './held-inputs';
import type { ClipboardLoan, OwnHandles, Step, System } from './system';
import { TreeReader } from '../trees/native/tree-reader';

const PUMP_MS = 10;
const HEAR_MS = 5000;
/** Whoever asked for the text may have been a clipboard history, with the application still to come. */
const PASTE = { patienceMs: 5000, graceMs: 250, unseenMs: 1000 };

type PassedOn = Omit<System, 'send' | 'lendClipboard' | 'clipboardChanges' | 'listen' | 'pump' | 'trees'>;

/** What a helper process can be asked. */
export interface Services extends PassedOn {
  /** Where the screen differs from when this was last asked. */
  changes(own: OwnHandles, isFirst: boolean): Rect[];
  /** Tells whether they were sent. With `holder`, they are only if that window still has the keyboard. */
  send(steps: readonly Step[], holder?: string): boolean;
  /** Saves the clipboard, which can take seconds, and offers this text on it. */
  lend(text: string): void;
  /** Sends the keys that paste the text, if there are any, to that window, and puts the clipboard back. */
  paste(holder: string, keys: readonly Step[]): Promise<void>;
  /** As in `Input`. Only the helper that lends the clipboard can tell its loans from copies. */
  clipboardStamp(): string | undefined;
  /** Starts to listen. */
  startListening(): void;
  /** What the person has done since this was last asked. Waits a while for there to be something. */
  nextPersonInputs(): Promise<PersonInput[]>;
  /** Loads the library that reads trees. Gives the reason if it cannot. */
  prepareTrees(): Promise<string | undefined>;
  tree: TreeReader['ask'];
  /** Lets go of every key, and waits until the clipboard is back. */
  tidy(): Promise<void>;
}

/** A helper's own side. `env` is that of its process. */
export function serveSystem(env: NodeJS.ProcessEnv, load: () => Promise<System>): void {
  // An Electron application that inherited this would start as Node.
  delete env.ELECTRON_RUN_AS_NODE;
  // An ordinary exit would wait for the threads that a frozen application keeps.
  const exit = (): unknown => process.kill(process.pid, 'SIGKILL');
  serveProcess<Services>(async () => {
    const services = await load().then(servicesOf, (error: unknown) => {
      const message = `OSCAR's native libraries cannot be loaded (${messageOf(error).split('\n')[0]}).`;
      throw setupFailure('no-native', message, 'Install OSCAR again on this machine.');
    });
    return { ...services, orphaned: () => void services.tidy().then(exit, exit) };
  });
}

export function servicesOf(system: System): Services {
  const held = new HeldInputs();
  const listener = new PersonListener(system);
  const copies = new Copies(system);
  let loan: ClipboardLoan | undefined;
  let last: Capture | undefined;
  let pasting: Promise<unknown> = Promise.resolve();
  let reader: Promise<TreeReader> | undefined;
  const loadReader = (): Promise<TreeReader> => (reader ??= system.trees().then((source) => new TreeReader(source)));
  const send: Services['send'] = (steps, holder) => {
    if (holder !== undefined && system.keyboardHolder() !== holder) return false;
    held.expect(steps);
    system.send(steps);
    held.confirm(steps);
    return true;
  };

  return {
    ...system,
    send,
    changes(own, isFirst) {
      const rect = system.bounds();
      const [before, now] = [last, { rect, pixels: system.pixels(rect, own) }];
      last = now;
      if (isFirst) return [];
      return before && sameRect(before.rect, rect) ? changesBetween(before.pixels, now.pixels, rect) : [rect];
    },
    lend: (text) => void (loan = copies.lend(text)),
    clipboardStamp: () => copies.stamp(),
    async paste(holder, keys) {
      const lent = loan;
      loan = undefined;
      if (keys.length === 0) return void lent?.end();
      // A helper that was started in between would paste the person's own clipboard.
      if (!lent) throw new Error('The clipboard was lost before the text could be pasted.');
      const work = paste(system, lent, () => send(keys, holder));
      pasting = work.catch(() => {});
      return work;
    },
    startListening: () => listener.open(),
    nextPersonInputs: () => listener.next(),
    prepareTrees: async () => (await loadReader()).source.trouble,
    tree: async (question, args) => (await loadReader()).ask(question, args),
    async tidy() {
      listener.close();
      if (held.releases().length > 0) send(held.releases());
      loan?.end();
      await pasting;
    },
  };
}

async function paste(system: System, loan: ClipboardLoan, press: () => boolean): Promise<void> {
  const pumpUntil = async (ms: number, isDone: () => boolean = () => false): Promise<void> => {
    for (const wait = Progress.within(ms); !isDone() && !wait.isOver; await breathe()) system.pump(PUMP_MS);
  };
  try {
    system.pump(0);
    // It is asked for only once, so the application's own asking would then go unseen.
    const wasTaken = loan.isTaken();
    if (!press()) throw focusLost();
    await pumpUntil(PASTE.patienceMs, () => loan.isTaken());
    if (!loan.isTaken()) {
      const message = 'The application did not take the text, which has to be pasted.';
      const remedy = 'Focus a field that takes text, or type short single lines.';
      throw scriptFailure('paste-ignored', message, remedy);
    }
    await pumpUntil(wasTaken ? PASTE.unseenMs : PASTE.graceMs);
  } finally {
    loan.end();
  }
}

/** Keeps pumping between questions, since Windows holds all input up until a hook has answered. */
class PersonListener {
  #heard: PersonInput[] = [];
  #wake: (() => void) | undefined;
  #isOpen = false;

  constructor(private readonly system: System) {}

  open(): void {
    if (this.#isOpen) return;
    this.system.listen((input) => this.#note(input));
    this.#isOpen = true;
    const turn = (): void => {
      if (!this.#isOpen) return;
      this.system.pump(5 * PUMP_MS);
      setImmediate(turn);
    };
    setImmediate(turn);
  }

  close(): void {
    this.#isOpen = false;
    this.#wake?.();
  }

  async next(): Promise<PersonInput[]> {
    this.open();
    if (this.#heard.length === 0)
      await Progress.within(HEAR_MS).race(new Promise<void>((wake) => (this.#wake = wake)), () => {});
    return this.#heard.splice(0);
  }

  #note(input: PersonInput): void {
    if (input.kind === 'chord') {
      // Any other does not leave this process.
      if (!isHotkey(parseChord(input.chord))) return;
    } else if (this.#heard.at(-1)?.kind === 'pointer') this.#heard.pop();
    this.#heard.push(input);
    this.#wake?.();
  }
}
