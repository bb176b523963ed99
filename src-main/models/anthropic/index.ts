import type { Model } from '../../ports/model';
import type { Account } from '../account';
import { modelOf } from '../rehearsal';
import { PATIENCE, type Patience } from '../retries';
import { costOf } from './catalogue';
import { Connection } from './connection';
import { converse } from './conversation';

/** Never throws: a missing key or a bad address is the `Failure` of the first request. */
export function createAnthropicModel(account: Account, patience: Partial<Patience> = {}): Model {
  return modelOf(account, costOf(account.model, []) === null, (changes) => {
    const connection = new Connection(account, { ...PATIENCE, ...changes, ...patience });
    return (system, tools) => converse(connection, account, system, tools);
  });
}
