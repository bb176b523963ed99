import type { Effect } from '../../src-shared/trace';
import { fingerprint } from '../screen/fingerprint';
import type { Aim } from './step';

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
