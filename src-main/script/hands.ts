import type { Action, Risk, Step } from '../../src-shared/action';
import { Failure } from '../../src-shared/failure';
import type { CheckResult } from '../../src-shared/plan';
import { clock } from '../base/clock';
import { type Control, nameOf, type WindowView } from '../screen/control';
import { fingerprint } from '../screen/fingerprint';
import { identityOf } from '../screen/mark-ids';
import type { Sight } from '../screen/sight';
import type { Gesture } from '../ports/device';
import type { Target } from './arguments';
import type { Front } from './front';
import type { Locator } from './locator';
import type { Memory } from './memory';
import type { Gate } from './gate';
import type { Reporter } from './reporter';
import { surroundingsOf } from './surroundings';
import { Leaving, type Outset } from './input/leaving';

/** How long an application gets to show that it noticed an input, and then to come to rest. */
const REACTION_MS = 400;
const QUIET_MS = 35;
const SETTLE_MS = 400;

/** The part of a step that the user may change when asked. */
export interface Order {
  target?: Target;
  text?: string;
}

/** Sends one gesture of an admitted step. There is no other way to the device's input. */
export type Send = (gesture: Gesture) => Promise<void>;

/** An input, resolved against the screen and ready to go. */
export interface Aim {
  action: Pick<Action, 'verb' | 'point' | 'to' | 'text'>;
  control?: Control;
  view?: WindowView;
  /** For a step that has no window yet. */
  app?: string;
  risk?: Risk;
  /** Makes the input and checks its effect. A failed result ends the script. */
  act(send: Send): Promise<CheckResult | undefined>;
}

/** What the verbs work with, for one call of a script. */
export class Hands {
  constructor(
    readonly sight: Sight,
    readonly locator: Locator,
    readonly front: Front,
    readonly gate: Gate,
    private readonly reporter: Reporter,
    readonly signal: AbortSignal,
    private readonly line: number | undefined,
    private readonly onInput: (step: Step) => void,
    readonly memory: Memory,
  ) {}

  /** Aims, passes the gate and acts. After any hold it aims again, and goes on only if that finds the same target. */
  async step(first: Order, aimAt: (order: Order) => Promise<Aim>): Promise<'sent' | 'skipped'> {
    let order = first;
    let admitted: { step: Step; binding: string } | undefined;
    let wasLeft = false;
    for (;;) {
      await this.gate.safePoint();
      const { holds } = this.gate;
      const aim = await aimAt(order);
      const action = this.actionOf(aim);
      const binding = JSON.stringify([
        action.verb,
        action.text,
        aim.risk,
        aim.view?.window.id,
        aim.control && identityOf(aim.control),
      ]);
      if (admitted && admitted.binding !== binding) {
        const now = aim.control ? `the ${nameOf(aim.control)}` : 'something else';
        throw new Failure(
          'script',
          'stale',
          `The screen changed while the step was held, and it would now go to ${now}.`,
          'It was not sent.',
        );
      }
      const leaving = new Leaving(this, aim);
      if (!admitted) {
        const state: Outset = wasLeft ? 'ready' : await leaving.before(this.sender(holds));
        if (state === 'done') return 'skipped';
        wasLeft = state === 'moved';
        if (wasLeft) continue;
        const screen = aim.view && fingerprint([aim.view]);
        const verdict = await this.gate.admit({
          action,
          risk: aim.risk,
          line: this.line,
          grantKey: grantKeyOf(aim),
          screen,
          edited: order !== first,
        });
        this.memory.typed.approvals += this.gate.holds - holds;
        if (verdict.kind === 'skip') return 'skipped';
        if (verdict.kind === 'edit') {
          if (verdict.target !== undefined) this.locator.search.issue(verdict.target);
          if (verdict.text !== undefined) this.memory.origins.noteWritten(verdict.text);
          order = { target: verdict.target ?? order.target, text: verdict.text ?? order.text };
          continue;
        }
        admitted = { step: verdict.step, binding };
      }
      await this.gate.safePoint();
      if (this.gate.holds !== holds) continue;
      leaving.sending();
      await this.act({ ...admitted.step, action }, aim);
      await leaving.after();
      return 'sent';
    }
  }

  /** Sends a gesture and waits for the screen to react and rest. Tells whether it did react. */
  async sendAndSettle(send: Send, gesture: Gesture): Promise<CheckResult> {
    const before = clock.now();
    await send(gesture);
    const reacted = await this.sight.activity.changeSince(before, REACTION_MS, this.signal);
    await this.sight.activity.settle(QUIET_MS, SETTLE_MS, this.signal);
    this.front.follow(await this.sight.stack(), this.gate.holds);
    const observed = reacted ? 'The screen changed.' : 'Nothing changed at once.';
    return { status: reacted ? 'passed' : 'unknown', expected: 'The application reacts.', observed, method: 'pixels' };
  }

  private async act(step: Step, aim: Aim): Promise<void> {
    this.signal.throwIfAborted();
    const { holds } = this.gate;
    this.onInput(step);
    const around = surroundingsOf(aim.control, aim.view);
    let result: CheckResult | undefined;
    try {
      await this.reporter.stepStarted(step);
      // Not every step sends a gesture: some start an application or raise a window.
      await this.refuseIfHeldSince(holds);
      result = await aim.act(this.sender(holds));
    } catch (error) {
      this.reporter.stepFinished(step, 'failed', undefined, around);
      throw error;
    }
    this.reporter.stepFinished(step, result?.status === 'failed' ? 'failed' : 'sent', result, around);
    if (result?.status === 'failed')
      throw new Failure('script', 'no-effect', `Expected: ${result.expected} Observed: ${result.observed}`, '');
  }

  private sender(holds: number): Send {
    return async (gesture) => {
      await this.refuseIfHeldSince(holds);
      await this.sight.device.input.perform(gesture, this.signal);
      this.locator.lastInput = clock.now();
      if (gesture.kind === 'click') this.locator.lastClick = gesture.point;
    };
  }

  private async refuseIfHeldSince(holds: number): Promise<void> {
    await this.gate.safePoint();
    if (this.gate.holds === holds) return;
    throw new Failure(
      'script',
      'interrupted',
      'The user paused the run in the middle of this step, so the rest of it was not sent.',
      '',
    );
  }

  private actionOf({ action, control, view, app }: Aim): Action {
    const target = control?.parent ? this.sight.ids.markOf(control) : undefined;
    return { ...action, target, app: view?.window.app ?? app, window: view?.window.title };
  }
}

/** By name rather than by id, as a form that reloads, or a dialog that opens again, is the same to a person. */
function grantKeyOf({ action: { verb, text, point }, control, view, app, risk }: Aim): string {
  const window = view?.window.owner ?? view?.window.id ?? app;
  const isUnnamed = !control?.parent || control.name === '';
  const what = verb === 'type' ? text?.match(/\{\{secret:.*?\}\}/g) : verb === 'choose' ? undefined : text;
  return JSON.stringify([
    verb,
    what,
    window,
    control?.role,
    control?.parent && control.name,
    isUnnamed ? point : undefined,
    risk?.kind,
  ]);
}
