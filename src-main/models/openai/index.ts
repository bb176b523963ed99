import type { Model } from '../../ports/model';
import type { Account } from '../account';
import { modelOf } from '../rehearsal';
import { PATIENCE, type Patience } from '../retries';
import { LOOKING_TOOLS } from '../turns';
import { isPriced } from './address';
import { Connection } from './connection';
import { converse } from './conversation';

/** A local server is silent while it loads a model and reads a prompt. Node's own fetch gives up at five minutes. */
const SLOW: Patience = { ...PATIENCE, silenceMs: 280_000 };

/** OpenAI, or any server compatible with it. Never throws: a bad address is the `Failure` of the first request. */
export function createOpenAiModel(account: Account, patience: Partial<Patience> = {}): Model {
  const looking = account.pictures === 'none' ? [] : LOOKING_TOOLS;
  return modelOf(account, !isPriced(account.baseUrl), (changes) => {
    const connection = new Connection(account, { ...SLOW, ...changes, ...patience });
    return (system, tools) => converse(connection, account, system, [...looking, ...tools]);
  });
}
