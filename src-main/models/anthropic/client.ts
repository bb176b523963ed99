import Anthropic from '@anthropic-ai/sdk';
import { setupFailure } from '../../../src-shared/failure';
import { type Account, refuseOddKey, withoutVariable } from '../account';
import type { Patience } from '../retries';
import { apiRoot } from './address';
import { workspaceHeaders } from './workspace';

/** Every option that the SDK would otherwise take from the environment or from a profile on disk is given. */
export function createClient({ apiKey, baseUrl, workspaceId, fetch }: Account, { silenceMs }: Patience): Anthropic {
  if (!apiKey) {
    throw setupFailure('no-key', 'There is no API key.', 'Enter one in Settings, or set OSCAR_API_KEY.');
  }
  refuseOddKey(apiKey);
  return withoutVariable(
    'ANTHROPIC_CUSTOM_HEADERS',
    () =>
      new Anthropic({
        apiKey,
        baseURL: apiRoot(baseUrl),
        fetch,
        defaultHeaders: workspaceHeaders(workspaceId),
        webhookKey: null,
        logLevel: 'off',
        openTelemetry: false,
        maxRetries: 0,
        timeout: silenceMs,
        streamIdleTimeout: silenceMs,
        // Pictures of the screen go only to the address that the user gave.
        fetchOptions: { redirect: 'manual' },
      }),
  );
}
