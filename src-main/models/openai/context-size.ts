import { z } from 'zod';
import type { Diagnosis } from '../../../src-shared/failure';
import { parseJson } from '../../base/versioned-file';
import type { Account } from '../account';
import { vendorAt } from './address';
import { count, words } from './api';
import type { Client } from './client';

/** In tokens. OSCAR's instructions and tools alone take over half of the least. */
const CONTEXT = { least: 8000, advised: 16_000 };
export const RAISE_CONTEXT = `Give the model a context of ${spelled(CONTEXT.advised)} tokens or more`;

/** Where a server tells a model's context, and how that is raised. */
interface Source {
  path: string;
  sizeIn(page: unknown, model: string): number | undefined;
  setting: string;
}

const OLLAMA: Source = {
  path: '/api/ps',
  sizeIn: listed('models', 'name', 'context_length'),
  setting: "set OLLAMA_CONTEXT_LENGTH and restart Ollama, or raise it in the app's settings",
};
const propsSchema = z.object({ default_generation_settings: z.object({ n_ctx: count }) });
const OTHERS: readonly Source[] = [
  { path: '/v1/models', sizeIn: listed('data', 'id', 'max_model_len'), setting: 'start vLLM with --max-model-len' },
  {
    path: '/props',
    sizeIn: (page) => propsSchema.safeParse(page).data?.default_generation_settings.n_ctx,
    setting: 'start llama.cpp with --ctx-size',
  },
  {
    path: '/api/v0/models',
    sizeIn: listed('data', 'id', 'loaded_context_length'),
    setting: 'load it in LM Studio with a larger Context Length',
  },
];

/** Undefined if the server could not be asked. */
export async function isOllama(client: Client, signal: AbortSignal): Promise<boolean | undefined> {
  // Other servers imitate its paths, but do not heed what is forbidden there.
  const greeting = await client.read('/', signal);
  return greeting === undefined ? undefined : greeting.trim() === 'Ollama is running';
}

/** Ollama knows it only of a model that is loaded. */
export function ollamaContext(client: Client, model: string, signal: AbortSignal): Promise<number | undefined> {
  return sizeFrom(OLLAMA, client, model, signal);
}

/**
 * Whether the model has room for a run. Nothing for a server that does not tell. It is to be called after a request,
 * which loads the model. Throws a `setup` Failure for a bad address or key, and the signal's reason on abort.
 */
export async function diagnoseContext(account: Account, signal: AbortSignal): Promise<Diagnosis | undefined> {
  const { baseUrl, model } = account;
  // Ollama's cloud gives a model all that it has.
  if (vendorAt(baseUrl) || /[:-]cloud$/.test(model)) return undefined;
  const client = new (await import('./client')).Client(account);
  for (const source of (await isOllama(client, signal)) ? [OLLAMA] : OTHERS) {
    const size = await sizeFrom(source, client, model, signal);
    if (size !== undefined || source === OLLAMA) return { name: 'Context', ...judge(size, model, source) };
  }
  return undefined;
}

function judge(size: number | undefined, model: string, { setting }: Source): Omit<Diagnosis, 'name'> {
  const remedy = `${RAISE_CONTEXT}: ${setting}. If it stays smaller, choose a model that has more.`;
  if (size === undefined)
    return { status: 'warning', detail: `The context of ${model} is unknown, as it is not listed as loaded.`, remedy };
  const has = `${model} has a context of ${spelled(size)} tokens`;
  if (size >= CONTEXT.advised) return { status: 'ok', detail: `${has}.` };
  return size < CONTEXT.least
    ? { status: 'failed', detail: `${has}, which is too small for a run.`, remedy }
    : { status: 'warning', detail: `${has}, which a window with many controls outgrows.`, remedy };
}

async function sizeFrom(from: Source, client: Client, model: string, signal: AbortSignal): Promise<number | undefined> {
  const json = await client.read(from.path, signal);
  return from.sizeIn(parseJson(json ?? ''), model) || undefined;
}

/** For a page that lists the models. */
function listed(list: string, name: string, size: string): Source['sizeIn'] {
  const short = (whole = ''): string =>
    whole.toLowerCase().replace(/^(registry\.ollama\.ai\/)?library\/|:latest$/g, '');
  const schema = z.object({ [list]: z.array(z.looseObject({})) });
  return (page, model) => {
    const entry = schema.safeParse(page).data?.[list]?.find((one) => short(words.parse(one[name])) === short(model));
    return count.parse(entry?.[size]);
  };
}

function spelled(tokens: number): string {
  return tokens.toLocaleString('en-US');
}
