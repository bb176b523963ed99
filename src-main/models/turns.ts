import type { Usage } from '../../src-shared/events';
import type { Content, Tool, ToolResult, Turn } from '../ports/model';

/** Every conversation with pictures has these. They take the same names and inputs as Claude's own toolset. */
export const LOOKING_TOOLS: readonly Tool[] = [
  { name: 'screenshot', description: 'Take a fresh picture of the screen.', schema: { properties: {} } },
  {
    name: 'zoom',
    description: 'See a region of the screen at full resolution.',
    schema: {
      properties: {
        region: {
          type: 'array',
          items: { type: 'integer' },
          minItems: 4,
          maxItems: 4,
          description: '[x0, y0, x1, y1] in pixels of the last whole picture',
        },
      },
      required: ['region'],
    },
  },
];

/** A JPEG of one colour, 56 pixels square. */
const BLUE_SQUARE =
  '/9j/2wBDABsSFBcUERsXFhceHBsgKEIrKCUlKFE6PTBCYFVlZF9VXVtqeJmBanGQc1tdhbWGkJ6jq62rZ4C8ybqmx5moq6T/2wBDARweHigjKE4rK06kbl1upKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKSkpKT/wAARCAA4ADgDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAT/xAAUEAEAAAAAAAAAAAAAAAAAAAAA/8QAFgEBAQEAAAAAAAAAAAAAAAAAAAQF/8QAFBEBAAAAAAAAAAAAAAAAAAAAAP/aAAwDAQACEQMRAD8AkAaqMAAAAAAAAAAAAAAAAAAAAAAAAAAAAAB//9k=';

/** What a connection test asks. */
export function testTurn(textOnly: boolean): Turn {
  const content: Content[] = textOnly
    ? [{ type: 'text', text: 'Say hello in one word. Use no tool.' }]
    : [
        { type: 'text', text: 'Name the colour of this picture in one English word. Use no tool.' },
        { type: 'image', jpeg: Buffer.from(BLUE_SQUARE, 'base64') },
      ];
  return { results: [], content };
}

/** Each call with its result, in the order of the calls. */
export function paired<Call extends { id: string }>(
  calls: readonly Call[],
  results: readonly ToolResult[],
): [Call, ToolResult][] {
  if (results.length !== calls.length) throw new Error(`${results.length} results for ${calls.length} tool calls.`);
  return calls.map((call) => {
    const result = results.find(({ callId }) => callId === call.id);
    if (!result) throw new Error(`The tool call ${call.id} has no result.`);
    return [call, result];
  });
}

/** Text that was shortened in the middle of an emoji holds half a surrogate pair, which servers refuse as bad JSON. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\uFFFD');
}

export function total(requests: readonly Usage[]): Usage {
  const sum = (key: keyof Usage): number => requests.reduce((tokens, usage) => tokens + usage[key], 0);
  return {
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    cacheReadTokens: sum('cacheReadTokens'),
    cacheWriteTokens: sum('cacheWriteTokens'),
  };
}
