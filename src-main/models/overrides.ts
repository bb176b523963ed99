import { Failure } from '../../src-shared/failure';
import { picturesSchema, providerSchema, type Settings } from '../../src-shared/settings';
import { originOf } from '.';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The saved settings under the environment's. */
export function overridden(saved: Settings, env: Environment): Settings {
  const provider = oneOf(providerSchema.options, env, 'OSCAR_PROVIDER') ?? saved.provider;
  // A model and an address that were saved for one provider mean nothing to another. "Text only" still holds.
  const kept = provider === saved.provider ? saved : { model: '', baseUrl: '' };
  const pictures = oneOf(picturesSchema.options, env, 'OSCAR_PICTURES') ?? saved.pictures;
  const namedAddress = env.OSCAR_BASE_URL?.trim() ?? '';
  const baseUrl = namedAddress || kept.baseUrl;
  // Like a key, a workspace goes only to the address that it was given for.
  const workspace = [
    { id: env.OSCAR_WORKSPACE_ID?.trim(), address: namedAddress },
    { id: saved.workspaceId, address: saved.workspaceAddress },
  ].find(({ id, address }) => id && provider === 'anthropic' && isSameServer(address, baseUrl));
  return {
    ...saved,
    provider,
    model: env.OSCAR_MODEL?.trim() || kept.model,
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

function oneOf<T extends string>(options: readonly T[], env: Environment, variable: string): T | undefined {
  const given = env[variable]?.trim().toLowerCase();
  const option = options.find((one) => one === given);
  if (option || !given) return option;
  throw new Failure(
    'setup',
    variable === 'OSCAR_PROVIDER' ? 'unknown-provider' : 'invalid-setting',
    `${variable} is ${JSON.stringify(env[variable])}, which OSCAR does not know.`,
    `Set it to ${options.map((one) => `"${one}"`).join(' or ')}, or unset it.`,
  );
}
