import { type Conversation, type Tool, totalUsage } from '../../ports/model';
import type { Account } from '../account';
import { isPriced } from './address';
import type { Spending } from './api';
import type { Connection, Question } from './connection';
import { History } from './history';
import { Shortening } from './shortening';

export function converse(
  connection: Connection,
  { baseUrl }: Account,
  system: string,
  tools: readonly Tool[],
): Conversation {
  const history = new History();
  const shortening = new Shortening();
  /** Failed and aborted requests are billed too, and count towards the next reply. */
  const unreported: Spending[] = [];
  const standing: Omit<Question, 'onProgress'> = {
    system,
    tools,
    messages: (quirks) => history.messages(quirks),
    wasShortened: (count) => shortening.shows(count),
    onUsage: (spending) => void unreported.push(spending),
  };

  return {
    async send(turn, signal, onProgress) {
      history.addTurn(turn);
      const answer = await connection.ask({ ...standing, onProgress }, signal);
      // A copy, so that nothing the caller does to an input can change the history.
      const calls = history
        .addReply(answer)
        .map(({ id, name, input }) => ({ id, name, input: structuredClone(input) }));
      const requests = unreported.splice(0);
      const costs = isPriced(baseUrl) ? requests.flatMap(({ cost }) => cost ?? []) : [];
      return {
        ending: answer.ending,
        ...(answer.refusal && { refusal: { category: null, explanation: answer.refusal } }),
        text: answer.text,
        calls,
        usage: totalUsage(requests.map(({ usage }) => usage)),
        cost: costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : null,
      };
    },
  };
}
