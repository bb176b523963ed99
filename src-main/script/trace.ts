import type { Effect } from '../../src-shared/trace';
import { fingerprint } from '../screen/fingerprint';
import type { DurableTargets } from './durable-targets';
import { type Aim, Hands, type Order } from './hands';

/** What each top-level statement of one script did, which tells a routine's steps from a detour. */
export class Trace {
  /** The statement that the script has come to. */
  statement = 0;
  /** The last call was an input that failed before anything was sent. */
  missedInput = false;
  private readonly byStatement = new Map<number, Effect>();

  get effects(): Effect[] {
    return [...this.byStatement.values()];
  }

  /** The effect of the statement in hand, with this input taken into account. */
  note({ action: { verb }, control, view, risk }: Aim): Effect {
    const { statement } = this;
    const effect = this.byStatement.get(statement) ?? { statement, verb, screen: view && fingerprint([view]), sent: 0 };
    this.byStatement.set(statement, effect);
    if (risk && effect.risk !== 'password') effect.risk = risk.kind;
    if (verb === 'click' && control?.role === 'checkbox' && !control.states.includes('unreadable') && effect.sent === 0)
      effect.wasTicked = control.states.includes('checked');
    if (verb === 'type') {
      const isEmptyLine = control?.role === 'textbox' && !control.states.includes('multiline') && !control.value;
      effect.intoEmpty = (effect.intoEmpty ?? true) && isEmptyLine;
    }
    return effect;
  }
}

/** Hands that leave a trace. */
export class TracedHands extends Hands {
  constructor(
    private readonly trace: Trace,
    private readonly targets: DurableTargets,
    ...hands: ConstructorParameters<typeof Hands>
  ) {
    super(...hands);
  }

  override step(first: Order, aimAt: (order: Order) => Promise<Aim>): Promise<'sent' | 'skipped'> {
    return super.step(first, async (order) => {
      const aim = await aimAt(order);
      const effect = this.trace.note(aim);
      if (order !== first) {
        const other = order.target === first.target ? undefined : aim.control;
        effect.edit = {
          text: order.text === first.text ? undefined : order.text,
          query: other && (await this.targets.queryOf(other, this.signal)),
        };
      }
      return { ...aim, act: (send) => (effect.sent++, aim.act(send)) };
    });
  }
}
