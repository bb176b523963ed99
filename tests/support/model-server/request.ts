import type { IncomingHttpHeaders } from 'node:http';
import { allBlocks, toolNames, type Block, type Body } from './body';

export interface ModelRequest {
  /** The JSON text, exactly as it was sent. */
  raw: string;
  bytes: number;
  body: Body;
  headers: IncomingHttpHeaders;
  system: string;
  /** The toolset's enabled members, then the custom tools. */
  toolNames: string[];
  /** The text of all that the user side added since the last assistant turn, tool results included. */
  latestText: string;
  /** The system prompt, every message, and the input of every call. */
  allText: string;
  /** Every picture of the request, oldest first. */
  images: Buffer[];
  latestImages: Buffer[];
}

export function describeRequest(raw: string, body: Body, headers: IncomingHttpHeaders): ModelRequest {
  const all = allBlocks(body.messages);
  const latest = allBlocks(body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'assistant') + 1));
  const { custom, members } = toolNames(body);
  return {
    raw,
    bytes: Buffer.byteLength(raw),
    body,
    headers,
    system: textOf(body.system),
    toolNames: [...members, ...custom],
    latestText: textOf(latest),
    allText: textOf([...body.system, ...all]),
    get images() {
      return imagesOf(all);
    },
    get latestImages() {
      return imagesOf(latest);
    },
  };
}

function textOf(blocks: Block[]): string {
  const texts = blocks.flatMap((block) => {
    if (block.type === 'tool_use') return [JSON.stringify(block.input)];
    return block.type === 'text' ? [block.text] : [];
  });
  return texts.join('\n');
}

function imagesOf(blocks: Block[]): Buffer[] {
  return blocks.flatMap((block) => (block.type === 'image' ? [Buffer.from(block.source.data, 'base64')] : []));
}
