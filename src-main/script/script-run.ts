import type { z } from 'zod';
import type { Step } from '../../src-shared/action';
import { Failure } from '../../src-shared/failure';
import type { Point } from '../../src-shared/geometry';
import { clock } from '../base/clock';
import { shorten } from '../screen/control';
import { fingerprint } from '../screen/fingerprint';
import { API, type CallName, doesWork } from './api';
import { parseArguments } from './arguments';
import { type Belongings, type CallContext, CALLS } from './calls';
import { Check, type CheckSurroundings } from './checks/check';
import { searchesSchema } from './checks/excerpts';
import { isUnanswered, type Match, Notes, type Sighting } from './checks/sighting';
import { isPassive } from './checks/watch';
import { Watching } from './checks/watching';
import type { DurableTargets } from './durable-targets';
import { Each } from './items/each';
import type { Front } from './front';
import type { Aim, Order } from './hands';
import type { Journal } from './items/journal';
import type { Memory } from './memory';
import type { Reporter } from './reporter';
import type { Ending } from './sandbox';
import { Callbacks, type Reply } from './sandbox/callbacks';
import { Trace, TracedHands } from './trace';

/** A script that goes on this long without an input is taken to be endless. One long wait counts as little. */
const IDLE = { ms: 60_000, msPerCall: 3000, calls: 50_000 };
const MAX_LOG_LENGTH = 2_000_000;
const WAITS = new Set<CallName>(['wait', 'waitFor', 'find']);
/** A script can catch any other failure. */
const FATAL = new Set(['limit', 'looping', 'interrupted']);

export interface Surroundings extends Belongings, CheckSurroundings {
  reporter: Reporter;
  front: Front;
  targets: DurableTargets;
  memory: Memory;
}

class WatchedHands extends TracedHands {
  watching?: Watching;

  override step(first: Order, aimAt: (order: Order) => Promise<Aim>): Promise<'sent' | 'skipped'> {
    return super.step(first, async (order) => {
      const aim = await aimAt(order);
      this.watching?.aimed(aim);
      return aim;
    });
  }
}

/** Answers the calls of one script, and keeps account of them. */
export class ScriptRun {
  readonly steps: Step[] = [];
  readonly logs: string[] = [];
  readonly notes: Notes;
  readonly watching: Watching;
  /** Only a script that may send input has one. */
  each?: Each;
  private readonly callbacks = new Callbacks();
  private logLength = 0;
  private idle = { ms: 0, calls: 0 };
  private inputs = 0;
  /** While the check of an item runs. */
  private itemNotes?: Notes;

  constructor(
    private readonly around: Surroundings,
    /** `check` neither sends input nor waits. `inspection` sends none. */
    readonly purpose: 'work' | 'check' | 'inspection',
    private readonly signal: AbortSignal,
    private readonly trace = new Trace(),
  ) {
    this.notes = new Notes(around.sight.redactor);
    this.watching = new Watching(around.sight.activity, signal);
  }

  /** Lets the script use each(). `bodies` are those of its loops. */
  allowLoops(journal: Journal, subtaskId: number, bodies: string[], accepts: readonly string[]): void {
    const { reporter, sight } = this.around;
    const { signal, watching } = this;
    this.each = new Each(journal, subtaskId, {
      reporter,
      watching,
      bodies,
      inputs: () => this.inputs,
      screen: async () => fingerprint((await sight.scan({ pixels: 'last' }, signal)).views),
      checkOf: (loop, index, isDecoy) =>
        new Check(() => this.itemSighting({ loop, index, isDecoy }, accepts), this.around, signal),
      valuesOf: (loop, names) => this.callbacks.ask({ loop, names }),
    });
  }

  answer(name: string, args: unknown[], line?: number, statement = 0): Promise<Reply> {
    this.trace.statement = statement;
    return this.callbacks.serve(name, args, () => this.handle(name, args, line));
  }

  private async handle(name: string, args: unknown[], line: number | undefined): Promise<Reply> {
    const { itemNotes } = this;
    const isOwn = name.startsWith('$');
    if (!isOwn && !itemNotes) this.trace.missedInput = false;
    const { gate, sight } = this.around;
    const { holds } = gate;
    const began = clock.now();
    const inputsBefore = this.inputs;
    const stepsBefore = this.steps.length;
    try {
      await gate.safePoint();
      this.refuseIfEndless();
      if (isOwn) return { value: await this.bookkeep(name, args) };
      return { value: await this.call(name as CallName, args, line, itemNotes) };
    } catch (error) {
      this.signal.throwIfAborted();
      if (!(error instanceof Failure) || error.problem.kind !== 'script' || FATAL.has(error.problem.code)) throw error;
      this.trace.missedInput = doesWork(name) && !itemNotes && this.inputs === inputsBefore;
      (itemNotes ?? this.notes).noteFailure(error);
      if (isUnanswered(error)) this.around.lag.isBehind = true;
      return { error: { code: error.problem.code, message: sight.redactor.text(error.message) } };
    } finally {
      // The time of an item's check is counted with the call that asked for it.
      const isFree = gate.holds !== holds || itemNotes !== undefined;
      const ms = this.idle.ms + (isFree ? 0 : Math.min(clock.now() - began, IDLE.msPerCall));
      this.idle = this.steps.length > stepsBefore ? { ms: 0, calls: 0 } : { ms, calls: this.idle.calls + 1 };
    }
  }

  private refuseIfEndless(): void {
    if (this.idle.ms < IDLE.ms && this.idle.calls < IDLE.calls) return;
    throw new Failure(
      'script',
      'limit',
      'The script kept going without sending any input, and was ended.',
      'Look for an endless loop. For a long wait, use one waitFor with a timeout.',
    );
  }

  private async call(name: CallName, given: unknown[], line: number | undefined, itemNotes?: Notes): Promise<unknown> {
    const { sight, locator, front, gate, reporter, targets, memory } = this.around;
    if (!Object.hasOwn(CALLS, name)) throw new Failure('script', 'bad-arguments', `There is no call ${name}.`, '');
    const { kind, signature, args: schema } = API[name];
    const isChecking = this.purpose === 'check' || itemNotes !== undefined;
    if (kind === 'input' && (isChecking || this.purpose !== 'work'))
      throw new Failure('script', 'read-only', `${name}() is not allowed here.`, 'A check can only look.');
    if (sight.device.platform.lacks.some((verb) => verb === name))
      throw new Failure('script', 'bad-arguments', `This device cannot ${name}().`, '');
    // To any other call, null is an argument that was left out.
    const args = name === 'log' ? given : parseArguments(name + signature, schema as z.ZodType<unknown[]>, given);
    const { trace, signal, steps, watching } = this;
    await targets.note(name, given, this.purpose === 'work' ? trace.statement : undefined, signal);
    const onInput = (step: Step): void => {
      steps.push(step);
      if (!isPassive(step.action.verb)) this.inputs++;
    };
    const hands = new WatchedHands(
      trace,
      targets,
      sight,
      locator,
      front,
      gate,
      reporter,
      signal,
      line,
      onInput,
      memory,
    );
    hands.watching = watching;
    let match: Match | undefined;
    const context: CallContext = {
      ...this.around,
      hands,
      isChecking,
      isInspecting: this.purpose === 'inspection',
      log: (text) => this.log(text),
      onMatch: (target, controls) => (match = { target, controls }),
    };
    const perform = async (): Promise<unknown> =>
      (CALLS[name as keyof typeof CALLS] as (context: CallContext, args: unknown[]) => unknown)(context, args);
    const value = await (kind === 'input'
      ? watching.aroundInput(name, perform)
      : WAITS.has(name) && !isChecking
        ? watching.during(perform())
        : perform());
    if (name === 'at') targets.noteAt(given, value as Point);
    if (kind !== 'look' || name === 'log') return value;
    // That a query fits a text gives that text away too, piece by piece.
    const seen = [value, match?.controls.map((control) => control.name)];
    if (this.purpose !== 'inspection') for (const secret of sight.redactor.heldIn(seen)) await gate.admitSecret(secret);
    memory.origins.noteData(value);
    const notes = itemNotes ?? this.notes;
    notes.noteLook({ call: name, text: this.described(name, given, value) });
    if (isChecking && name.startsWith('files.')) notes.noteFile(await this.versionOf(String(given[0])), value);
    else if (isChecking) notes.noteScreen(name, value, match);
    else if (this.purpose === 'work')
      reporter.looked({ call: name, args: given, value, window: match?.controls[0]?.window.title });
    return this.purpose === 'inspection' ? sight.redactor.data(value) : sight.redactor.withoutKeys(value);
  }

  private async versionOf(file: string): Promise<string | undefined> {
    const info = await this.around.files.stat(file);
    return info ? `${info.path} ${info.modified}` : undefined;
  }

  private async itemSighting(question: object, accepts: readonly string[]): Promise<Sighting> {
    const notes = new Notes(this.around.sight.redactor);
    this.itemNotes = notes;
    const ending = (await this.callbacks.ask(question)) as Ending;
    this.itemNotes = undefined;
    return notes.sighting(ending, accepts);
  }

  private described(call: CallName, args: unknown[], value: unknown): string {
    const brief = (key: string, inner: unknown): unknown =>
      ['bounds', 'id', 'window', 'path'].includes(key) ? undefined : inner;
    const count = Array.isArray(value) ? `${value.length} item(s): ` : '';
    const { redactor } = this.around.sight;
    // Before anything is cut, as half a secret could not be recognised.
    const seen = redactor.text(
      JSON.stringify(
        Array.isArray(value)
          ? value.slice(0, 40)
          : typeof value === 'string'
            ? redactor.text(value).slice(0, 4000)
            : value,
        brief,
      ) ?? 'undefined',
    );
    return `${call}(${shorten(JSON.stringify(args).slice(1, -1), 200)}) gave ${count}${seen}`;
  }

  private log(text: string): void {
    this.logLength += text.length + 40;
    if (this.logLength > MAX_LOG_LENGTH)
      throw new Failure(
        'script',
        'limit',
        'The script logged too much, and was ended.',
        'Look for an endless loop, or log less.',
      );
    this.logs.push(text);
    if (this.purpose === 'work') this.around.reporter.log(text);
  }

  /** The calls that the prelude makes of its own. */
  private async bookkeep(name: string, args: unknown[]): Promise<unknown> {
    if (name === '$searched') return (this.itemNotes ?? this.notes).noteSearches(searchesSchema.parse(args[0]));
    if (this.each && !this.itemNotes) return this.each.answer(name, args);
    throw new Failure('script', 'read-only', 'each() is not allowed here.', 'A check can only look.');
  }
}
