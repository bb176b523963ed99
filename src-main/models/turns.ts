import type { Tool, ToolResult } from '../ports/model';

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
