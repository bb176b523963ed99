import type Anthropic from '@anthropic-ai/sdk';
import type { Tool } from '../../ports/model';

/**
 * Follows a stream, and gives each new piece of a call's `spoken` field. The SDK's own partial JSON drops a string
 * until it is closed, which would hold the whole answer back.
 */
export function followSpoken(tools: readonly Tool[]): (event: Anthropic.MessageStreamEvent) => string {
  let call: { field: string; json: string; given: number } | undefined;
  return (event) => {
    if (event.type === 'content_block_start') {
      const block = event.content_block;
      const field = block.type === 'tool_use' ? tools.find(({ name }) => name === block.name)?.spoken : undefined;
      call = field === undefined ? undefined : { field, json: '', given: 0 };
    }
    if (!call || event.type !== 'content_block_delta' || event.delta.type !== 'input_json_delta') return '';
    call.json += event.delta.partial_json;
    const start = new RegExp(`[{,]\\s*"${call.field}"\\s*:\\s*"`).exec(call.json);
    const rest = start ? call.json.slice(start.index + start[0].length) : '';
    const [whole = ''] = /^(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*/u.exec(rest) ?? [];
    // Half of a surrogate pair waits for its other half.
    const text = (JSON.parse(`"${whole}"`) as string).replace(/\p{Cs}$/u, '');
    const piece = text.slice(call.given);
    call.given = text.length;
    return piece;
  };
}
