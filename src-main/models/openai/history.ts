import { randomBytes } from 'node:crypto';
import type OpenAI from 'openai';
import type { Content, ToolResult, Turn } from '../../ports/model';
import { paired, wellFormed } from '../turns';
import type { Quirk } from './dialect';
import type { Answer, Call } from './gathering';
import { writeCall, writeResult } from './written-calls';

type Message = OpenAI.ChatCompletionMessageParam;

/** All that the user's side said between two replies, and the reply that followed. */
interface Exchange {
  results: { id: string; text: string }[];
  content: Content[];
  reply?: Answer;
}

const text = (words: string): Content => ({ type: 'text', text: words });
const isImage = ({ type }: Content): boolean => type === 'image';

/** What has been said, written out anew for each request in the server's dialect. */
export class History {
  readonly #exchanges: Exchange[] = [];

  /** A turn that got no reply is joined by the next, as many templates refuse two user messages in a row. */
  addTurn({ results, content }: Turn): void {
    let exchange = this.#exchanges.at(-1);
    const answered = paired(exchange?.reply?.calls ?? [], results).map(([, result]) => result);
    if (!exchange || exchange.reply) this.#exchanges.push((exchange = { results: [], content: [] }));
    exchange.results.push(...answered.map((result) => ({ id: result.callId, text: textOf(result) })));
    // A tool's message may hold only text, so its pictures follow as the user's.
    const pictures = answered.flatMap((result) => (result.status === 'skipped' ? [] : result.content.filter(isImage)));
    if (pictures.length > 0) exchange.content.push(text('From the tool:'), ...pictures);
    exchange.content.push(...content.filter((part) => part.type === 'image' || part.text.trim()));
    if (exchange.results.length + exchange.content.length === 0) exchange.content.push(text('Go on.'));
  }

  /** Gives the calls, each with an id of its own. A reply with neither words nor calls is left out. */
  addReply(answer: Answer): Call[] {
    const taken = new Set(this.#exchanges.flatMap(({ reply }) => reply?.calls.map(({ id }) => id) ?? []));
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
    let picturesLeft = this.#exchanges.flatMap(({ content }) => content.filter(isImage)).length;
    const withinLimit = (part: Content): Content =>
      isImage(part) && --picturesLeft > 0 && quirks.has('one-picture')
        ? text('(A picture is left out here: you get only the latest.)')
        : part;
    return this.#exchanges.flatMap(({ results, content, reply }): Message[] => {
      const said = content.map(withinLimit);
      const replies = reply ? [assistantMessage(reply, quirks)] : [];
      if (quirks.has('written-tools'))
        return [userMessage([...results.map((result) => text(writeResult(result.text))), ...said]), ...replies];
      const needsBridge = quirks.has('alternation') && results.length > 0 && said.length > 0;
      return [
        ...results.map(({ id, text: words }): Message => ({ role: 'tool', tool_call_id: id, content: words })),
        ...(needsBridge ? [{ role: 'assistant', content: 'I have the result.' } as const] : []),
        ...(said.length > 0 ? [userMessage(said)] : []),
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

function joined(content: readonly Content[]): string {
  return wellFormed(
    content.flatMap((part) => (part.type === 'text' && part.text.trim() ? [part.text] : [])).join('\n\n'),
  );
}

/** Without a picture it is a plain string, which is all that some servers of text models take. */
function userMessage(content: readonly Content[]): Message {
  if (!content.some(isImage)) return { role: 'user', content: joined(content) };
  const parts = content.map((part): OpenAI.ChatCompletionContentPart =>
    part.type === 'text'
      ? { type: 'text', text: wellFormed(part.text) }
      : {
          type: 'image_url',
          image_url: { url: `data:image/jpeg;base64,${Buffer.from(part.jpeg).toString('base64')}` },
        },
  );
  return { role: 'user', content: parts };
}

function assistantMessage({ text: said, reasoning, calls }: Answer, quirks: ReadonlySet<Quirk>): Message {
  const content = wellFormed(said);
  if (quirks.has('written-tools'))
    return {
      role: 'assistant',
      content: [content, ...calls.map(({ name, input }) => writeCall(name, input))].join('\n').trim(),
    };
  const toolCalls = calls.map(({ id, name, input, extra }) => ({
    id,
    type: 'function' as const,
    function: { name, arguments: JSON.stringify(input) },
    ...(extra ? { extra_content: extra } : {}),
  }));
  return {
    role: 'assistant',
    content,
    ...(calls.length > 0 && { tool_calls: toolCalls }),
    ...(quirks.has('own-reasoning') && { reasoning_content: reasoning }),
  };
}
