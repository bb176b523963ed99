import { z } from 'zod';

/** A broken rule, as the API would report it. */
export class Rejection extends Error {
  readonly status: number;

  constructor(message: string, status = 400) {
    super(message);
    this.status = status;
  }
}

export function demand(condition: unknown, message: string, status?: number): asserts condition {
  if (!condition) throw new Rejection(message, status);
}

export const TOOLSET = 'computer_toolset_20260801';

export const MEMBERS = (
  'screenshot zoom left_click right_click middle_click double_click triple_click left_click_drag mouse_move ' +
  'left_mouse_down left_mouse_up cursor_position scroll type key hold_key wait'
).split(' ');

const marker = z.strictObject({ type: z.literal('ephemeral'), ttl: z.enum(['5m', '1h']).optional() });
const cacheable = { cache_control: marker.nullish() };
const words = z
  .string()
  .regex(/\S/, 'text content blocks must contain non-whitespace text')
  .regex(/^\P{Surrogate}*$/u, 'the request body is not valid JSON: unpaired surrogate');
const json = z.record(z.string(), z.unknown());

const text = z.strictObject({ type: z.literal('text'), text: words, ...cacheable });
const image = z.strictObject({
  type: z.literal('image'),
  source: z.strictObject({
    type: z.literal('base64'),
    media_type: z.enum(['image/jpeg', 'image/png', 'image/gif', 'image/webp']),
    data: z.string(),
  }),
  transformations: z.strictObject({ oversized_image: z.string() }).optional(),
  ...cacheable,
});
const document = z.looseObject({ type: z.literal('document'), ...cacheable });
const toolResult = z.strictObject({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  content: blocks(z.discriminatedUnion('type', [text, image, document])).default([]),
  is_error: z.boolean().optional(),
  status: z.enum(['running', 'completed', 'failed']).optional(),
  toolset_name: z.string().nullish(),
  ...cacheable,
});
const toolUse = z.strictObject({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: json,
  caller: json.optional(),
  toolset_name: z.string().nullish(),
  ...cacheable,
});
const thinking = z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() });
const compaction = z.looseObject({ type: z.literal('compaction'), ...cacheable });
const citedText = text.extend({ citations: z.array(json).nullish() });

function blocks<Block extends z.ZodType>(block: Block) {
  const asBlocks = (value: unknown) => (typeof value === 'string' ? [{ type: 'text', text: value }] : value);
  return z.preprocess(asBlocks, z.array(block));
}

const message = z
  .discriminatedUnion('role', [
    z.strictObject({
      role: z.literal('user'),
      content: blocks(z.discriminatedUnion('type', [text, image, document, toolResult])),
    }),
    z.strictObject({
      role: z.literal('assistant'),
      content: blocks(z.discriminatedUnion('type', [citedText, thinking, toolUse, compaction])),
    }),
    z.strictObject({ role: z.literal('system'), content: blocks(text) }),
  ])
  .refine(({ content }) => content.length > 0, 'messages must have non-empty content');

const memberConfig = z.strictObject({ enabled: z.boolean().nullish(), defer_loading: z.boolean().nullish() });
const tool = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal(TOOLSET),
    configs: z.partialRecord(z.enum(MEMBERS), memberConfig.nullish()).nullish(),
    ...cacheable,
  }),
  z.strictObject({
    type: z.literal('custom').optional(),
    name: z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/),
    description: z.string().optional(),
    input_schema: z.looseObject({ type: z.literal('object') }),
    eager_input_streaming: z.boolean().nullish(),
    strict: z.boolean().optional(),
    ...cacheable,
  }),
]);

const edit = z.looseObject({ type: z.string(), trigger: z.looseObject({ value: z.number() }).optional() });

/** The rules that are a matter of shape. Unknown fields are refused, the three sampling fields among them. */
const bodySchema = z.strictObject({
  model: z.string(),
  max_tokens: z.number().int().min(0).max(128_000),
  messages: z.array(message).min(1).max(100_000),
  system: blocks(text).default([]),
  tools: z.array(tool).default([]),
  tool_choice: z
    .strictObject({ type: z.enum(['auto', 'none']), disable_parallel_tool_use: z.boolean().optional() })
    .optional(),
  thinking: z
    .strictObject({
      type: z.literal('adaptive'),
      display: z.enum(['summarized', 'omitted', 'updates', 'titles']).nullish(),
      block_binding: z.strictObject({ prefix_mismatch_behavior: z.literal('drop_block') }).optional(),
    })
    .optional(),
  output_config: z
    .strictObject({
      effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).nullish(),
      format: z.strictObject({ type: z.literal('json_schema'), schema: json }).nullish(),
    })
    .optional(),
  context_management: z.strictObject({ edits: z.array(edit) }).optional(),
  compaction: z.strictObject({ type: z.literal('summarize') }).optional(),
  stream: z.boolean().optional(),
  stop_sequences: z.array(z.string()).optional(),
  metadata: json.optional(),
  ...cacheable,
});

/** A request's body, with every string content turned into a text block. */
export type Body = z.infer<typeof bodySchema>;
export type Message = Body['messages'][number];
export type Block = Message['content'][number];
export type ImageBlock = z.infer<typeof image>;

export function parseBody(raw: string): Body {
  let value: unknown;
  try {
    value = JSON.parse(raw);
  } catch {
    throw new Rejection('The request body is not valid JSON');
  }
  const { data, error } = bodySchema.safeParse(value);
  if (data) return data;
  throw new Rejection(error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('; '));
}

/** The blocks of these messages in order, each tool result preceded by what it holds. */
export function allBlocks(messages: readonly Message[]): Block[] {
  const top = messages.flatMap(({ content }): Block[] => content);
  return top.flatMap((block): Block[] => (block.type === 'tool_result' ? [...block.content, block] : [block]));
}

export function toolNames({ tools }: Body): { custom: string[]; members: string[] } {
  return {
    custom: tools.flatMap((entry) => (entry.type === TOOLSET ? [] : [entry.name])),
    members: tools.flatMap((entry) =>
      entry.type === TOOLSET ? MEMBERS.filter((name) => entry.configs?.[name]?.enabled !== false) : [],
    ),
  };
}
