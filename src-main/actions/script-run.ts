import type { z } from 'zod';
import type { Step } from '../../src-shared/action';
import { Failure } from '../../src-shared/failure';
import type { Point } from '../../src-shared/geometry';
import { pause } from '../grounding/activity';
import { shorten } from '../grounding/control';
import type { Sight } from '../grounding/sight';
import { API, type CallName } from './api';
import { parseArguments } from './arguments';
import { type Belongings, type CallContext, CALLS } from './calls';
import type { DurableTargets } from './durable-targets';
import type { Each } from './each';
import type { Front } from './front';
import type { Locator } from './locator';
import type { Overseer } from './overseer';
import type { CallReply } from './sandbox';
import { INPUTS } from './sandbox/preflight';
import { Trace, TracedHands } from './trace';

export const CHECK_TIMEOUT_MS = 5000;
/** A script that goes on this long without an input is taken to be endless. One long wait counts as little. */
const IDLE = { ms: 60_000, msPerCall: 3000, calls: 50_000 };
const MAX_LOG_LENGTH = 2_000_000;
const MAX_LOOKS = 8;
/** A script can catch any other failure. */
const FATAL = new Set(['limit', 'looping', 'interrupted']);

export interface Surroundings extends Belongings {
  sight: Sight;
  locator: Locator;
  front: Front;
  overseer: Overseer;
  targets: DurableTargets;
}

/** One call that looked at the screen or a file, and what it saw. Unlike a log, a script cannot make it up. */
export interface Look {
  call: CallName;
  text: string;
}

/** Answers the calls of one script, and keeps account of them. */
export class ScriptRun {
  readonly steps: Step[] = [];
  readonly logs: string[] = [];
  /** The latest ones. */
  readonly looks: Look[] = [];
  /** Only a script that may send input has one. */
  each?: Each;
  private logLength = 0;
  private idle = { ms: 0, calls: 0 };
  private itemCheck?: { deadline: number; began: number; saw: string[] };

  constructor(
    private readonly around: Surroundings,
    /** `check` neither sends input nor waits. `inspection` sends none. */
    private readonly purpose: 'work' | 'check' | 'inspection',
    private readonly signal: AbortSignal,
    private readonly trace = new Trace(),
  ) {}

  async answer(name: string, args: unknown[], line?: number, statement = 0): Promise<CallReply> {
    this.trace.statement = statement;
    if (!name.startsWith('$')) this.trace.missedInput = false;
    const { overseer } = this.around;
    const { holds } = overseer;
    const began = performance.now();
    const stepsBefore = this.steps.length;
    try {
      await overseer.checkpoint();
      this.refuseIfEndless();
      return {
        value: await (name.startsWith('$') ? this.bookkeep(name, args) : this.call(name as CallName, args, line)),
      };
    } catch (error) {
      this.signal.throwIfAborted();
      if (!(error instanceof Failure) || error.problem.kind !== 'script' || FATAL.has(error.problem.code)) throw error;
      this.trace.missedInput = INPUTS.has(name) && this.steps.length === stepsBefore;
      this.itemCheck?.saw.push(error.message);
      return { error: { code: error.problem.code, message: error.message } };
    } finally {
      const took = performance.now() - began;
      const wasHeld = overseer.holds !== holds;
      if (wasHeld && this.itemCheck?.deadline) this.itemCheck.deadline += took;
      const ms = this.idle.ms + (wasHeld ? 0 : Math.min(took, IDLE.msPerCall));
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

  private async call(name: CallName, given: unknown[], line: number | undefined): Promise<unknown> {
    const { sight, locator, front, overseer, targets } = this.around;
    if (!Object.hasOwn(CALLS, name)) throw new Failure('script', 'bad-arguments', `There is no call ${name}.`, '');
    const { kind, signature, args: schema } = API[name];
    const isChecking = this.purpose === 'check' || this.itemCheck !== undefined;
    if (kind === 'input' && (isChecking || this.purpose !== 'work'))
      throw new Failure('script', 'read-only', `${name}() is not allowed here.`, 'A check can only look.');
    if (sight.device.platform.lacks.some((verb) => verb === name))
      throw new Failure('script', 'bad-arguments', `This device cannot ${name}().`, '');
    // To any other call, null is an argument that was left out.
    const args = name === 'log' ? given : parseArguments(name + signature, schema as z.ZodType<unknown[]>, given);
    const { trace, signal, steps } = this;
    await targets.note(name, given, this.purpose === 'work' ? trace.statement : undefined, signal);
    const hands = new TracedHands(trace, targets, sight, locator, front, overseer, signal, line, (step) =>
      steps.push(step),
    );
    const context: CallContext = { ...this.around, hands, isChecking, log: (text) => this.log(text) };
    const perform = CALLS[name as keyof typeof CALLS] as (context: CallContext, args: unknown[]) => unknown;
    const value: unknown = await perform(context, args);
    if (name === 'at') targets.noteAt(given, value as Point);
    if (kind === 'look' && name !== 'log') this.noteLook(name, given, value);
    return value;
  }

  private noteLook(call: CallName, args: unknown[], value: unknown): void {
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
    const text = `${call}(${shorten(JSON.stringify(args).slice(1, -1), 200)}) gave ${count}${seen}`;
    const isReading = call === 'read' || call.startsWith('files.r');
    if (this.itemCheck) this.itemCheck.saw.push(text);
    else if (isReading && this.purpose === 'work') this.around.overseer.read(text);
    this.looks.push({ call, text });
    if (this.looks.length > MAX_LOOKS) this.looks.shift();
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
    if (this.purpose === 'work') this.around.overseer.log(text);
  }

  /** The calls that the prelude's `each` makes. */
  private async bookkeep(name: string, [first, second, third]: unknown[]): Promise<unknown> {
    const { each } = this;
    if (!each) throw new Failure('script', 'read-only', 'each() is not allowed here.', 'A check can only look.');
    const now = performance.now();
    switch (name) {
      case '$position':
        return each.journal.position;
      case '$rewind':
        return each.journal.rewind(Number(first));
      case '$item':
        return each.next(first, second, third as Parameters<Each['next']>[2]);
      case '$blind':
        return each.refuseBlindCheck();
      case '$started':
        return each.started(Number(first));
      case '$passed':
        return each.passed(Number(first), second === true);
      case '$broke':
        return each.broke(Number(first));
      case '$check':
        this.itemCheck = { began: now, saw: [], deadline: first === true ? now + CHECK_TIMEOUT_MS : 0 };
        return undefined;
      case '$again':
        return this.awaitAnotherTry();
      default: {
        const saw = this.itemCheck?.saw.slice(-3) ?? [];
        this.itemCheck = undefined;
        return saw.map((line) => shorten(line, 400)).join('; ');
      }
    }
  }

  private async awaitAnotherTry(): Promise<boolean> {
    const check = this.itemCheck;
    if (!check || check.began >= check.deadline) return false;
    await pause(15, this.signal);
    await this.around.sight.activity.changeSince(check.began, 250, this.signal);
    check.began = performance.now();
    check.saw = [];
    return true;
  }
}
