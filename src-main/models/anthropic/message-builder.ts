import type Anthropic from '@anthropic-ai/sdk';
import { messageOf } from '../../../src-shared/failure';
import { isGroup } from '../../base/versioned-file';
import type { ModelEvent, Tool } from '../../ports/model';
import { followField } from '../spoken';

export interface BuiltMessage extends Pick<Anthropic.Message, 'content' | 'stop_reason' | 'stop_details'> {
  /** The first call whose input could not be read. */
  unreadable?: { name: string; why: string };
}

/**
 * Puts a streamed message together, and passes on its words as they come. The SDK's own helper throws at a call's
 * invalid JSON, before the stop reason and the token counts have come, and completes JSON that breaks off, so that half
 * an input looks like a whole one.
 */
export class MessageBuilder {
  /** Gateways leave out counts that they do not have. */
  usage: Partial<Anthropic.Usage> | undefined;
  readonly #blocks = new Map<
    number,
    { block: Anthropic.ContentBlock; json: string; follow?: (json: string) => string }
  >();
  #stop: Omit<BuiltMessage, 'content'> = { stop_reason: null, stop_details: null };
  #isWhole = false;

  constructor(
    private readonly tools: readonly Tool[],
    private readonly onProgress: (progress: ModelEvent) => void,
  ) {}

  /** A refusal that comes before any output is counted, but not charged. */
  get isFree(): boolean {
    return this.#stop.stop_reason === 'refusal' && this.#blocks.size === 0;
  }

  take(event: Anthropic.MessageStreamEvent): void {
    switch (event.type) {
      case 'message_start':
        this.usage = { ...event.message.usage };
        return;
      case 'content_block_start':
        this.#blocks.set(event.index, { block: { ...event.content_block }, json: '' });
        return;
      case 'content_block_delta':
        return this.#extend(event);
      case 'message_delta': {
        this.#stop = { stop_reason: event.delta.stop_reason, stop_details: event.delta.stop_details };
        // These are totals, and null where there is nothing new.
        const counts = Object.entries(event.usage ?? {}).filter(([, count]) => count !== null);
        this.usage = { ...this.usage, ...Object.fromEntries(counts) };
        return;
      }
      case 'message_stop':
        this.#isWhole = true;
    }
  }

  /** Throws if the stream ended before the message did. */
  message(): BuiltMessage {
    if (!this.#isWhole) throw new Error('The stream ended before message_stop.');
    const message: BuiltMessage = { ...this.#stop, content: [] };
    for (const { block, json } of this.#blocks.values()) {
      message.content.push(block);
      if (block.type !== 'tool_use' || !json.trim()) continue;
      try {
        block.input = objectIn(json);
      } catch (error) {
        message.unreadable ??= { name: block.name, why: messageOf(error) };
      }
    }
    return message;
  }

  #extend({ index, delta }: Anthropic.RawContentBlockDeltaEvent): void {
    if (delta.type === 'text_delta') this.#say('reply', delta.text);
    if (delta.type === 'thinking_delta') this.#say('reasoning', delta.thinking);
    const entry = this.#blocks.get(index);
    if (!entry) return;
    const { block } = entry;
    if (delta.type === 'input_json_delta' && block.type === 'tool_use') {
      entry.json += delta.partial_json;
      const field = this.tools.find(({ name }) => name === block.name)?.spoken;
      if (field !== undefined) this.#say('reply', (entry.follow ??= followField(field))(entry.json));
    } else if (delta.type === 'text_delta' && block.type === 'text') block.text = (block.text ?? '') + delta.text;
    else if (block.type !== 'thinking') return;
    else if (delta.type === 'thinking_delta') block.thinking = (block.thinking ?? '') + delta.thinking;
    else if (delta.type === 'signature_delta') block.signature = delta.signature;
  }

  #say(channel: 'reply' | 'reasoning', text: string): void {
    if (text) this.onProgress({ type: 'model.text', channel, text });
  }
}

function objectIn(json: string): object {
  const value: unknown = JSON.parse(json);
  if (!isGroup(value)) throw new Error('It must be an object');
  return value;
}
