import type { Diagnosis } from '../../src-shared/failure';
import { DEFAULT_MODEL, type Provider, type Settings } from '../../src-shared/settings';
import type { Model } from '../ports/model';
import { type Account, plainUrl } from './account';
import { createAnthropicModel } from './anthropic';
import { apiRoot as anthropicRoot } from './anthropic/address';
import { createOpenAiModel } from './openai';
import { apiRoot as openAiRoot } from './openai/address';
import { diagnoseContext } from './openai/context-size';

interface Entry {
  /** Never throws: a missing key or a bad address is the `Failure` of the first request. */
  create(account: Account): Model;
  /** Where requests go, given a base URL or an empty one. Throws a `setup` Failure for what is no address. */
  root(baseUrl: string): string;
  defaultModel?: string;
  /** A server at another address than the vendor's may want no key. */
  hasKeylessServers?: boolean;
  /** Whether the model has room for a run, where its server tells. It is called after a request. */
  diagnoseContext?(account: Account, signal: AbortSignal): Promise<Diagnosis | undefined>;
}

export const PROVIDERS: Record<Provider, Entry> = {
  anthropic: { create: createAnthropicModel, root: anthropicRoot, defaultModel: DEFAULT_MODEL },
  openai: { create: createOpenAiModel, root: openAiRoot, hasKeylessServers: true, diagnoseContext },
};

const OLLAMA_PORT = '11434';

/** Ollama speaks Anthropic's API too, but there it cannot be forbidden to drop the instruction. */
export function spokenTo({ provider, baseUrl }: Settings): Entry {
  return PROVIDERS[plainUrl(baseUrl.trim())?.port === OLLAMA_PORT ? 'openai' : provider];
}

/** The scheme, host and port that requests go to. Throws a `setup` Failure for what is no address. */
export function originOf(provider: Provider, baseUrl: string): string {
  return new URL(PROVIDERS[provider].root(baseUrl)).origin;
}
