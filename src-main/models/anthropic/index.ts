import type { Model } from '../../ports/model';
import type { Account } from '../account';
import { HASTE, PATIENCE, type Patience } from '../retries';
import { testTurn } from '../turns';
import { costOf } from './catalogue';
import { Connection } from './connection';
import { converse } from './conversation';

/** Never throws: a missing key or a bad address is the `Failure` of the first request. */
export function createAnthropicModel(account: Account, patience: Partial<Patience> = {}): Model {
  const connection = new Connection(account, { ...PATIENCE, ...patience });
  const textOnly = account.pictures === 'none';
  return {
    id: account.model,
    textOnly,
    isUnpriced: costOf(account.model, []) === null,
    converse: (system, tools) => converse(connection, account, system, tools),
    // Declares the same features as a run does, so that it fails where a run would.
    async test(signal) {
      const brief = new Connection(account, { ...PATIENCE, ...HASTE, ...patience });
      await converse(brief, account, '', []).send(testTurn(textOnly), signal, () => {});
    },
  };
}
