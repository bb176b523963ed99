import { createHash, createHmac, randomBytes } from 'node:crypto';
import { allBlocks, demand, TOOLSET, type Block, type Body } from './body';
import type { WireUsage } from './replies';

const CONTEXT_WINDOW = 1_000_000;

/** What a server remembers between requests: the thinking it signed, the prefixes it cached, the turns it paused. */
export class Ledger {
  readonly #secret = randomBytes(16);
  readonly #cached = new Set<string>();
  readonly #paused = new Set<string>();

  /** Binds a thinking block to its words, to the whole request before it, and to the thinking block before it. */
  sign(body: Body, thinking: string): string {
    const previous = allBlocks(body.messages).findLast((block) => block.type === 'thinking');
    const claims = [prefixes(body).at(-1)?.hash, previous ? digest(previous.signature) : ''].join('.');
    return `${claims}.${this.#mac(claims, thinking)}`;
  }

  checkThinking(body: Body): void {
    const mayDrop = Boolean(body.thinking?.block_binding);
    let previous: string | undefined;
    for (const { part, hash, path } of prefixes(body)) {
      if (part.type !== 'thinking') continue;
      const invalid = `${path}: Invalid \`signature\` in \`thinking\` block.`;
      const [prefix, before, mac] = part.signature.split('.');
      demand(mac === this.#mac(`${prefix}.${before}`, part.thinking), invalid);
      // The oldest blocks may be left out, so the first one present need not follow anything.
      const isBound = prefix === hash && (previous === undefined || previous === before);
      demand(isBound || mayDrop, `${invalid} The block is bound to a different conversation.`);
      previous = digest(part.signature);
    }
  }

  pause(body: Body): void {
    this.#paused.add(lastUserPrefix(body));
  }

  isResuming(body: Body): boolean {
    return this.#paused.has(lastUserPrefix(body));
  }

  /** Estimates tokens at four characters each, and splits them as the prompt cache would. */
  count(body: Body, imageTokens: Map<object, number>): Omit<WireUsage, 'output_tokens'> {
    const tokensOf = (part: Part): number => {
      if (part.type === TOOLSET) return 4500;
      if (part.type === 'tool_result') return part.content.reduce((sum, inner) => sum + tokensOf(inner), 0);
      return imageTokens.get(part) ?? Math.ceil(canonical(part).length / 4);
    };
    let [total, read, marked, found] = [0, 0, 0, 0];
    const written: string[] = [];
    prefixes(body).forEach(({ part, hash }, i, all) => {
      if (part.type === 'thinking') return;
      total += tokensOf(part);
      if (this.#cached.has(hash)) found = total;
      if (!part.cache_control && !(body.cache_control && i === all.length - 1)) return;
      [read, marked] = [found, total];
      written.push(hash);
    });
    demand(total <= CONTEXT_WINDOW, `prompt is too long: ${total} tokens > ${CONTEXT_WINDOW} maximum`);
    for (const hash of written) this.#cached.add(hash);
    return { input_tokens: total - marked, cache_read_input_tokens: read, cache_creation_input_tokens: marked - read };
  }

  #mac(claims: string, thinking: string): string {
    return createHmac('sha256', this.#secret).update(`${claims}.${thinking}`).digest('hex');
  }
}

type Part = Block | Body['tools'][number];

/** Every part of a request, with a hash of it and of all before it. Thinking and cache markers do not count. */
function prefixes(body: Body): { part: Part; role: string; path: string; hash: string }[] {
  const parts = [
    ...[...body.tools, ...body.system].map((part) => ({ part, role: 'prefix', path: '' })),
    ...body.messages.flatMap(({ role, content }, i) =>
      content.map((part, j) => ({ part, role, path: `messages.${i}.content.${j}` })),
    ),
  ];
  let hash = '';
  return parts.map((entry) => {
    if (entry.part.type !== 'thinking') hash = digest(hash + entry.role + canonical(entry.part));
    return { ...entry, hash };
  });
}

function lastUserPrefix(body: Body): string {
  return prefixes(body).findLast(({ role }) => role === 'user')?.hash ?? '';
}

function canonical(part: Part): string {
  return JSON.stringify(part, (key, value: unknown) => {
    if (key === 'cache_control') return undefined;
    if (!(value instanceof Object) || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
