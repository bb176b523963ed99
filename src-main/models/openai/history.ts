import { randomBytes } from 'node:crypto';
import { type Content, type ToolResult, type Turn, textPart, isImage } from '../../ports/model';
import { paired } from '../turns';
import { type Answer, type Call, joined, type Message } from './api';
import type { Quirk } from './dialect';
import { writeCall, writeResult } from './written-calls';

type Result = Extract<Message, { role: 'tool' }>;

/** All that the user's side said between two replies, and the reply that followed. */
interface Exchange {
  results: Result[];
  content: Content[];
  reply?: Answer;
}

const picturesIn = (results: Result[]): Content[] => results.flatMap(({ pictures }) => pictures);

/** What has been said, written out anew for each request in the server's dialect. */
export class History {
  readonly #exchanges: Exchange[] = [];

  /** A turn that got no reply is joined by the next, as many templates refuse two user messages in a row. */
  addTurn({ results, content }: Turn): void {
    let exchange = this.#exchanges.at(-1);
    const answered = paired(exchange?.reply?.calls ?? [], results);
    if (!exchange || exchange.reply) this.#exchanges.push((exchange = { results: [], content: [] }));
    for (const [{ id, name }, result] of answered) {
      const pictures = result.status === 'skipped' ? [] : result.content.filter(isImage);
      exchange.results.push({ role: 'tool', id, name, text: textOf(result), pictures });
    }
    exchange.content.push(...content.filter((part) => part.type === 'image' || part.text.trim()));
    if (exchange.results.length + exchange.content.length === 0) exchange.content.push(textPart('Go on.'));
  }

  /** Gives the calls, each with an id that no other of the reply has. A reply with neither words nor calls is left out. */
  addReply(answer: Answer): Call[] {
    const taken = new Set(this.#exchanges.flatMap(({ reply }) => reply?.calls.map(({ id }) => id) ?? []));
    // Signed reasoning is refused if the call to which it refers has another id.
    for (const { id } of answer.memo.details ?? []) taken.delete(String(id));
    const calls = answer.calls.map((call) => {
      // Mistral's templates take only ids of nine letters and digits.
      const id = call.id && !taken.has(call.id) ? call.id : randomBytes(5).toString('hex').slice(1);
      taken.add(id);
      return { ...call, id };
    });
    const exchange = this.#exchanges.at(-1);
    if (exchange && (answer.text || calls.length > 0)) exchange.reply = { ...answer, calls };
    return calls;
  }

  messages(quirks: ReadonlySet<Quirk>): Message[] {
    const areWritten = quirks.has('written-tools');
    const everything = this.#exchanges.flatMap(({ results, content }) => [...picturesIn(results), ...content]);
    let picturesLeft = everything.filter(isImage).length;
    const withinLimit = (part: Content): Content =>
      isImage(part) && --picturesLeft > 0 && quirks.has('one-picture')
        ? textPart('(A picture is left out here: you get only the latest.)')
        : part;
    return this.#exchanges.flatMap(({ results, content, reply }): Message[] => {
      // Only in the Responses API may a tool's message hold pictures. Elsewhere they follow as the user's.
      const moved = quirks.has('responses') && !areWritten ? [] : picturesIn(results);
      const answers = results.map((result) => ({
        ...result,
        pictures: moved.length > 0 ? [] : result.pictures.map(withinLimit),
      }));
      const said = [...(moved.length > 0 ? [textPart('From the tool:')] : []), ...moved, ...content].map(withinLimit);
      const replies: Message[] = reply ? [areWritten ? written(reply) : { role: 'assistant', ...reply }] : [];
      if (areWritten)
        return [
          { role: 'user', content: [...results.map((one) => textPart(writeResult(one.text))), ...said] },
          ...replies,
        ];
      const needsBridge = quirks.has('alternation') && results.length > 0 && said.length > 0;
      return [
        ...answers,
        ...(needsBridge ? [plain('I have the result.')] : []),
        ...(said.length > 0 ? [{ role: 'user' as const, content: said }] : []),
        ...replies,
      ];
    });
  }
}

function textOf({ status, content }: ToolResult): string {
  if (status === 'skipped') return 'Not run: an earlier call of this reply failed.';
  const words = joined(content) || (content.some(isImage) ? 'The picture follows.' : '');
  return status === 'error' ? `Error. ${words}`.trim() : words || 'Done.';
}

function plain(words: string): Message {
  return { role: 'assistant', text: words, reasoning: '', calls: [], memo: {} };
}

function written({ text: words, calls, reasoning, memo: { field, details } }: Answer): Message {
  const whole = [words, ...calls.map(({ name, input }) => writeCall(name, input))].join('\n').trim();
  return { role: 'assistant', text: whole, reasoning, calls: [], memo: { field, details } };
}
