import type { ServerResponse } from 'node:http';
import sharp from 'sharp';
import { z } from 'zod';
import type { ScriptedPermit } from '../permits';
import type { MessageReply } from '../model-server';
import { demand, Rejection } from '../model-server/body';

/** How one server departs from OpenAI's. Each refusal is worded as a server that has the trait words it. */
export interface Traits {
  permit?: ScriptedPermit;
  /** Without one it takes requests that have no key, and only those. */
  apiKey?: string;
  maxImages?: number;
  maxBytes?: number;
  maxTokens?: number;
  noTools?: boolean;
  noStreamOptions?: boolean;
  /** No user message may follow a tool's. */
  alternates?: boolean;
  /** Refuses this field of a request or a message. With `isCurt`, it does not say which. */
  unknownField?: 'store' | 'reasoning' | 'reasoning_content';
  isCurt?: boolean;
  /** The name under which it streams reasoning, if not `reasoning_content`. */
  reasoningAs?: 'reasoning';
  /** Every call must come back with `reasoning_content`. */
  wantsReasoning?: boolean;
  /** The JSON that it has at other paths. */
  pages?: Record<string, object>;
  /** OpenAI, or a gateway to it. A model that reasons takes tools only through the Responses API. */
  openAi?: { reasons: boolean };
  /** `isHidden`: behind a gateway that passes on only `/v1`. */
  ollama?: { context: number; isHidden?: boolean };
  /** With a model that signs its reasoning. `usage` is added to the token counts. */
  openRouter?: { usage: object };
}

export const words = z.string().refine((text) => !/\p{Surrogate}/u.test(text), 'is not valid Unicode');
export const name = z.string().regex(/^[\w-]{1,64}$/);
const part = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text: words.min(1) }),
  z.strictObject({ type: z.literal('image_url'), image_url: z.strictObject({ url: z.string() }) }),
]);
const toolCall = z.strictObject({
  id: z.string().min(1).max(40),
  type: z.literal('function'),
  function: z.strictObject({ name, arguments: z.string() }),
});
export const tool = z.strictObject({
  type: z.literal('function'),
  function: z.strictObject({
    name,
    description: z.string().max(1024),
    parameters: z.looseObject({ type: z.literal('object'), properties: z.looseObject({}) }),
  }),
});
const bodySchema = z.strictObject({
  model: z.string(),
  stream: z.literal(true),
  store: z.literal(false).optional(),
  plugins: z.array(z.strictObject({ id: z.string(), enabled: z.boolean() })).optional(),
  stream_options: z.strictObject({ include_usage: z.boolean() }).optional(),
  tools: z.array(tool).min(1).max(128).optional(),
  messages: z
    .array(
      z.discriminatedUnion('role', [
        z.strictObject({ role: z.literal('system'), content: words.min(1) }),
        z.strictObject({ role: z.literal('user'), content: z.union([words.min(1), z.array(part).min(1)]) }),
        z.strictObject({
          role: z.literal('assistant'),
          content: words,
          tool_calls: z.array(toolCall).min(1).optional(),
          reasoning: words.optional(),
          reasoning_content: words.optional(),
          reasoning_details: z.array(z.looseObject({ type: z.string() })).optional(),
        }),
        z.strictObject({ role: z.literal('tool'), tool_call_id: z.string(), content: words.min(1) }),
      ]),
    )
    .min(1),
});
export type Body = z.infer<typeof bodySchema>;
export type Messages = Body['messages'];

/** What one API makes of a request. */
export interface Taken {
  /** What the model gets to see. */
  body: Body;
  refusal?: [status: number, words: string] | undefined;
  stream(this: void, response: ServerResponse, reply: MessageReply, tokens: number): Promise<void>;
}
export type Route = (raw: string) => Promise<Taken>;

export function parsed<T>(schema: z.ZodType<T>, raw: string): T {
  const { data, error } = schema.safeParse(JSON.parse(raw));
  if (error) throw new Rejection(z.prettifyError(error));
  return data;
}

/** Throws a `Rejection` for what no server takes. */
export async function checked(raw: string, traits: Traits): Promise<Body> {
  const body = parsed(bodySchema, raw);
  demand(traits.openRouter || !body.plugins, 'Only OpenRouter has plugins');
  const ids = new Set<string>();
  let open: string[] = [];
  for (const [index, message] of body.messages.entries()) {
    if (message.role === 'tool') {
      demand(open.includes(message.tool_call_id), 'A tool message must answer a preceding call');
      open = open.filter((id) => id !== message.tool_call_id);
      continue;
    }
    demand(open.length === 0, `These calls have no tool message: ${open.join()}`);
    demand(message.role !== 'system' || index === 0, 'The system message must come first');
    demand(message.role !== body.messages[index - 1]?.role, `Two ${message.role} messages in a row`);
    if (message.role !== 'assistant') continue;
    demand(message.content || message.tool_calls, 'An assistant message needs content or calls');
    for (const call of message.tool_calls ?? []) {
      demand(!ids.has(call.id) || message.reasoning_details, `The id ${call.id} is used twice`);
      ids.add(call.id);
      demand(z.looseObject({}).safeParse(JSON.parse(call.function.arguments)).success, 'Arguments must be an object');
      open.push(call.id);
    }
  }
  demand(open.length === 0 && body.messages.at(-1)?.role !== 'assistant', 'There is nothing to reply to');
  for (const image of imagesOf(body.messages))
    demand((await sharp(image).metadata()).format === 'jpeg', 'The image is not a JPEG');
  return body;
}

/** What this server would refuse, and another take. */
export function objection(body: Body, bytes: number, tokens: number, traits: Traits): [number, string] | undefined {
  const { maxImages = Infinity, maxBytes = Infinity, maxTokens = Infinity } = traits;
  const roles = body.messages.map(({ role }) => role).join(' ');
  const images = imagesOf(body.messages).length;
  if (bytes > maxBytes) return [413, 'Request Entity Too Large'];
  if (traits.noStreamOptions && body.stream_options) return [400, 'Unrecognized request argument: stream_options'];
  if (traits.noTools && (body.tools || roles.includes('tool'))) return [400, `${body.model} does not support tools`];
  if (traits.alternates && roles.includes('tool user')) return [400, "Unexpected role 'user' after role 'tool'"];
  const { unknownField: field } = traits;
  if (field && [body, ...body.messages].some((one) => field in one))
    return [400, traits.isCurt ? 'Bad request' : `property '${field}' is unsupported`];
  const lacksReasoning = body.messages.some((one) => 'tool_calls' in one && one.reasoning_content === undefined);
  if (traits.wantsReasoning && lacksReasoning)
    return [400, 'The `reasoning_content` in the thinking mode must be passed back to the API.'];
  if (images > 0 && maxImages === 0) return [500, 'image input is not supported'];
  if (images > maxImages) return [400, `At most ${maxImages} image(s) may be provided in one request.`];
  if (tokens > maxTokens)
    return [400, `This model's maximum context length is ${maxTokens} tokens. You sent ${tokens}.`];
  return undefined;
}

/** Four characters a token, and a token for each 28 pixels square. */
export async function tokensOf({ messages, tools = [] }: Body): Promise<number> {
  const sizes = await Promise.all(imagesOf(messages).map((image) => sharp(image).metadata()));
  const patches = sizes.map(({ width, height }) => Math.ceil(width / 28) * Math.ceil(height / 28));
  return patches.reduce((sum, more) => sum + more, Math.ceil((textOf(messages) + JSON.stringify(tools)).length / 4));
}

export function imagesOf(messages: Messages): Buffer[] {
  const parts = messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content));
  return parts.flatMap((one) => {
    if (one.type === 'text') return [];
    const [, data] = /^data:image\/jpeg;base64,(.+)$/.exec(one.image_url.url) ?? [];
    demand(data, 'An image must be a data URL');
    return [Buffer.from(data, 'base64')];
  });
}

export function textOf(messages: Messages): string {
  const texts = messages.flatMap((message) => [
    ...(typeof message.content === 'string'
      ? [message.content]
      : message.content.flatMap((one) => (one.type === 'text' ? [one.text] : []))),
    ...(message.role === 'assistant' ? (message.tool_calls ?? []).map((call) => call.function.arguments) : []),
  ]);
  return texts.join('\n');
}
