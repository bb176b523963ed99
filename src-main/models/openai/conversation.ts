import type OpenAI from 'openai';
import type { Usage } from '../../../src-shared/events';
import type { Conversation, Tool } from '../../ports/model';
import { total } from '../turns';
import type { Connection, Question } from './connection';
import type { Quirk } from './dialect';
import { History } from './history';
import { describeTools } from './written-calls';

export function converse(connection: Connection, system: string, tools: readonly Tool[]): Conversation {
  const history = new History();
  /** Failed and aborted requests are billed too, and count towards the next reply. */
  const unreported: Usage[] = [];
  /** Of the latest request, without its pictures. */
  let characters = 0;
  let last: { tokens: number; quirks: number } | undefined;

  const request: Question['request'] = (quirks) => {
    const areWritten = quirks.has('written-tools');
    const prompt = [system, areWritten ? describeTools(tools) : ''].join('\n\n').trim();
    const body = {
      messages: [...(prompt ? [{ role: 'system', content: prompt } as const] : []), ...history.messages(quirks)],
      ...(!areWritten && tools.length > 0 && { tools: tools.map(declare) }),
    };
    characters = JSON.stringify(body, (key, value: unknown) => (key === 'image_url' ? undefined : value)).length;
    return body;
  };

  /**
   * Ollama and LM Studio may shorten what does not fit, and answer as if nothing had happened. They drop the oldest
   * messages, with the instruction, so that a longer conversation counts less. Or they cut the prompt to the size of
   * the context or to half of it, which is a power of two and far too little for its text.
   */
  const wasTruncated = (tokens: number, quirks: ReadonlySet<Quirk>): boolean => {
    if (tokens === 0) return false;
    const hasShrunk = last?.quirks === quirks.size && !quirks.has('one-picture') && tokens < 0.9 * last.tokens;
    last = { tokens, quirks: quirks.size };
    const isRound = tokens > 1000 && Math.abs(tokens - 2 ** Math.round(Math.log2(tokens))) <= 4;
    return hasShrunk || (isRound && characters > 5 * tokens);
  };

  return {
    async send(turn, signal, onProgress) {
      history.addTurn(turn);
      const onUsage = (usage: Usage): void => void unreported.push(usage);
      const answer = await connection.ask({ tools, request, wasTruncated, onProgress, onUsage }, signal);
      // A copy, so that nothing the caller does to an input can change the history.
      const calls = history
        .addReply(answer)
        .map(({ id, name, input }) => ({ id, name, input: structuredClone(input) }));
      return { ending: answer.ending, text: answer.text, calls, usage: total(unreported.splice(0)), cost: null };
    },
  };
}

function declare({ name, description, schema }: Tool): OpenAI.ChatCompletionFunctionTool {
  return { type: 'function', function: { name, description, parameters: { ...schema, type: 'object' } } };
}
