import sharp from 'sharp';
import { z } from 'zod';
import { demand, Rejection } from '../model-server/body';

/** How one server departs from OpenAI's. Each refusal is worded as a server that has the trait words it. */
export interface Traits {
  /** Without one it takes requests that have no key, and only those. */
  apiKey?: string;
  maxImages?: number;
  maxBytes?: number;
  maxTokens?: number;
  noTools?: boolean;
  noStreamOptions?: boolean;
  /** No user message may follow a tool's. */
  alternates?: boolean;
}

const words = z.string().refine((text) => !/\p{Surrogate}/u.test(text), 'is not valid Unicode');
const name = z.string().regex(/^[\w-]{1,64}$/);
const part = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text: words.min(1) }),
  z.strictObject({ type: z.literal('image_url'), image_url: z.strictObject({ url: z.string() }) }),
]);
const toolCall = z.strictObject({
  id: z.string().min(1).max(40),
  type: z.literal('function'),
  function: z.strictObject({ name, arguments: z.string() }),
});
const tool = z.strictObject({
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
        }),
        z.strictObject({ role: z.literal('tool'), tool_call_id: z.string(), content: words.min(1) }),
      ]),
    )
    .min(1),
});
export type Body = z.infer<typeof bodySchema>;
type Messages = Body['messages'];

/** Throws a `Rejection` for what no server takes. */
export async function checked(raw: string): Promise<Body> {
  const { data: body, error } = bodySchema.safeParse(JSON.parse(raw));
  if (!body) throw new Rejection(z.prettifyError(error));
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
      demand(!ids.has(call.id) && ids.add(call.id), `The id ${call.id} is used twice`);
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
