import type { Content, Model } from '../../ports/model';
import { Connection, type Account, type Patience } from './connection';
import { converse } from './conversation';

export { isAnthropicAddress } from './address';

const PATIENCE: Patience = { retries: 4, firstWaitMs: 1000, longestWaitMs: 60_000, silenceMs: 120_000 };

/** A JPEG of one colour, 56 pixels square. */
const BLUE_SQUARE =
  '/9j/2wBDABsSFBcUERsXFhceHBsgKEIrKCUlKFE6PTBCYFVlZF9VXVtqeJmBanGQc1tdhbWGkJ6jq62rZ4C8ybqmx5moq6T/2wBDARweHigjKE4rK06kbl1upKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKT/wAARCAA4ADgDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAT/xAAUEAEAAAAAAAAAAAAAAAAAAAAA/8QAFgEBAQEAAAAAAAAAAAAAAAAAAAQF/8QAFBEBAAAAAAAAAAAAAAAAAAAAAP/aAAwDAQACEQMRAD8AkAaqMAAAAAAAAAAAAAAAAAAAAAAAAAAAAAB//9k=';

/** Never throws: a missing key or a bad address is the `Failure` of the first request. */
export function createAnthropicModel(account: Account, patience: Partial<Patience> = {}): Model {
  const connection = new Connection(account, { ...PATIENCE, ...patience });
  return {
    id: account.model,
    converse: (system, tools) => converse(connection, account.model, system, tools),
    // Declares the same features as a run does, so that it fails where a run would. Someone is waiting for it.
    async test(signal) {
      const brief = new Connection(account, { ...PATIENCE, retries: 1, longestWaitMs: 2000, ...patience });
      const content: Content[] = [
        { type: 'text', text: 'Name the colour of this picture in one word. Use no tool.' },
        { type: 'image', jpeg: Buffer.from(BLUE_SQUARE, 'base64') },
      ];
      await converse(brief, account.model, '', []).send({ results: [], content }, signal, () => {});
    },
  };
}
