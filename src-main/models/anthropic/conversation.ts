import type Anthropic from '@anthropic-ai/sdk';
import type { Usage } from '../../../src-shared/events';
import type { Conversation, Reply, Tool } from '../../ports/model';
import type { Account } from '../account';
import { total } from '../turns';
import { costOf, featuresOf } from './catalogue';
import type { Connection, Listener } from './connection';
import { CACHED, callsIn, History } from './history';
import { followSpoken } from './spoken';
import { declareTools, nameOf } from './tools';

/** Thinking counts towards it. */
const MAX_TOKENS = 32_000;
const MAX_PAUSES = 4;

interface Answer {
  ending: Reply['ending'];
  content: Anthropic.ContentBlock[];
}

export function converse(
  connection: Connection,
  { model, pictures }: Account,
  system: string,
  tools: readonly Tool[],
): Conversation {
  const features = featuresOf(model);
  const prefix: Omit<Anthropic.MessageStreamParams, 'messages'> = {
    model,
    max_tokens: MAX_TOKENS,
    tools: declareTools(tools, features, pictures === 'none'),
    ...(system.trim() && { system: [{ type: 'text', text: system, ...CACHED }] }),
    // Current models narrate inside their thinking, whose text is left out unless it is asked for.
    ...(features.adaptiveThinking && { thinking: { type: 'adaptive', display: 'summarized' } }),
  };
  const history = new History();
  /** Failed and aborted requests are billed too, and count towards the next reply. */
  const unreported: Usage[] = [];

  async function ask(signal: AbortSignal, listener: Listener): Promise<Answer> {
    const content: Anthropic.ContentBlock[] = [];
    for (let pauses = 0; pauses <= MAX_PAUSES; pauses++) {
      const messages = history.messages();
      if (content.length > 0) messages.push({ role: 'assistant', content: [...content] });
      const message = await connection.request({ ...prefix, messages }, signal, listener);
      content.push(...message.content.filter((block) => block.type !== 'text' || block.text.trim()));
      const ending = endingOf(message);
      if (ending !== 'paused') return { ending, content: ending === 'whole' ? content : [] };
    }
    return { ending: 'cut-off', content: [] };
  }

  return {
    async send(turn, signal, onProgress) {
      history.addTurn(turn);
      const spokenIn = followSpoken(tools);
      const { ending, content } = await ask(signal, {
        onProgress,
        onUsage: (usage) => unreported.push(usage),
        onEvent(event) {
          const text = spokenIn(event);
          if (text) onProgress({ type: 'model.text', channel: 'reply', text });
        },
      });
      history.addReply(content);
      const requests = unreported.splice(0);
      return {
        ending,
        text: content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n'),
        // A copy, so that nothing the caller does to an input can change the history.
        calls: callsIn(content).map((call) => ({
          id: call.id,
          name: nameOf(call),
          input: structuredClone(call.input),
        })),
        usage: total(requests),
        cost: costOf(model, requests),
      };
    },
  };
}

function endingOf({ stop_reason, content }: Anthropic.Message): Reply['ending'] | 'paused' {
  const hasCalls = callsIn(content).length > 0;
  switch (stop_reason) {
    case 'tool_use':
      return 'whole';
    case 'end_turn':
    case 'stop_sequence':
      return hasCalls ? 'malformed' : 'whole';
    case 'pause_turn':
      return hasCalls ? 'malformed' : 'paused';
    // The SDK completes a cut-off call's JSON, so half a script looks like a whole one.
    case 'max_tokens':
    case 'model_context_window_exceeded':
      return 'cut-off';
    case 'refusal':
      return 'refused';
    default:
      return 'malformed';
  }
}
