import { Failure } from '../src-shared/failure';
import type { Settings } from '../src-shared/settings';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The saved settings under the environment's. */
export function overridden(saved: Settings, env: Environment): Settings {
  const provider = env.OSCAR_PROVIDER?.trim().toLowerCase();
  if (provider && provider !== saved.provider) {
    throw new Failure(
      'setup',
      'unknown-provider',
      `OSCAR_PROVIDER is ${JSON.stringify(env.OSCAR_PROVIDER)}, which is not a provider.`,
      'Set it to "anthropic", or unset it.',
    );
  }
  return {
    ...saved,
    model: env.OSCAR_MODEL?.trim() || saved.model,
    baseUrl: env.OSCAR_BASE_URL?.trim() || saved.baseUrl,
  };
}

/** A key that was set for other programs goes to nobody but its vendor, and only when OSCAR has none of its own. */
export async function keyFor(
  env: Environment,
  saved: () => Promise<string | undefined>,
  isVendor: boolean,
): Promise<{ key: string; from: 'environment' | 'saved' } | undefined> {
  const own = env.OSCAR_API_KEY?.trim();
  if (own) return { key: own, from: 'environment' };
  const kept = await saved();
  if (kept) return { key: kept, from: 'saved' };
  const ambient = isVendor ? env.ANTHROPIC_API_KEY?.trim() : undefined;
  return ambient ? { key: ambient, from: 'environment' } : undefined;
}

export function noKey(): Failure {
  return new Failure(
    'setup',
    'no-key',
    'There is no API key.',
    "Enter one in the overlay's settings, or set OSCAR_API_KEY.",
  );
}
