import { Failure } from '../../src-shared/failure';
import type { Settings } from '../../src-shared/settings';
import type { Overrides } from '../base/environment';
import { originOf } from './providers';

/** The saved settings under the environment's. */
export function overridden(saved: Settings, overrides: Overrides): Settings {
  const { provider = saved.provider, pictures = saved.pictures } = overrides;
  if (provider instanceof Failure) throw provider;
  if (pictures instanceof Failure) throw pictures;
  // A model and an address that were saved for one provider mean nothing to another. "Text only" still holds.
  const kept = provider === saved.provider ? saved : { model: '', baseUrl: '' };
  const baseUrl = overrides.baseUrl || kept.baseUrl;
  // Like a key, a workspace goes only to the address that it was given for.
  const workspace = [
    { id: overrides.workspaceId, address: overrides.baseUrl },
    { id: saved.workspaceId, address: saved.workspaceAddress },
  ].find(({ id, address }) => id && provider === 'anthropic' && isSameServer(address, baseUrl));
  return {
    ...saved,
    provider,
    model: overrides.model || kept.model,
    baseUrl,
    workspaceId: workspace?.id ?? '',
    workspaceAddress: workspace?.address ?? '',
    // Claude's history cannot be pruned, and its servers take many pictures.
    pictures: provider === 'anthropic' && pictures === 'one' ? 'all' : pictures,
  };
}

/** Of two addresses for Anthropic's API. What is no address is the same as nothing. */
export function isSameServer(one: string, other: string): boolean {
  try {
    return originOf('anthropic', one) === originOf('anthropic', other);
  } catch {
    return false;
  }
}
