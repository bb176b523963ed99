import { APIConnectionTimeoutError, APIError } from '@anthropic-ai/sdk';
import { DEFAULT_MODEL } from '../../../src-shared/settings';
import type { Account } from '../account';
import { type Context, explain, type Fault, lasting, type RequestError, quote } from '../faults';
import { workspaceFault } from './workspace';

const ADVICE: Context['advice'] = {
  api: 'Messages API',
  address:
    'Check the provider and base URL in Settings, or OSCAR_PROVIDER and OSCAR_BASE_URL. An empty one means Anthropic.',
  key: 'Enter a valid key in Settings or OSCAR_API_KEY. Keys are made in the Claude Console.',
  billing: 'Add credit or raise the limit under Billing in the Claude Console.',
  access: "Choose another model, or ask for access in the key's workspace.",
  model: `Check the name in Settings or OSCAR_MODEL. The default is ${DEFAULT_MODEL}.`,
  size: 'Start a new chat, or attach less.',
};

/** An error inside a stream has a type and no status. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
  overloaded_error: 529,
};

type Asked = Omit<Context, 'advice'> & Pick<Account, 'workspaceId'>;

export function faultOf(error: unknown, response: Response | undefined, context: Asked): Fault {
  const failed = requestErrorOf(error, response);
  const isRejection =
    failed.type === 'refusal' &&
    [400, 403, 404].includes(failed.status) &&
    !failed.headers.get('content-type')?.includes('html');
  if (isRejection && /retention/i.test(failed.words)) {
    const message = `${quote(context.model, context)} needs 30-day data retention, which your organisation has turned off.`;
    return lasting('setup', 'data-retention', message, 'Choose claude-opus-5-5, which has no such condition.');
  }
  const ofWorkspace = isRejection ? workspaceFault(failed, context.workspaceId, context) : undefined;
  return ofWorkspace ?? explain(failed, { ...context, advice: ADVICE });
}

function requestErrorOf(error: unknown, response: Response | undefined): RequestError {
  if (error instanceof APIConnectionTimeoutError) return { type: 'silence' };
  if (error instanceof APIError && error.headers) {
    const status = error.status ?? STATUS_OF_TYPE[error.type ?? ''] ?? 500;
    const words = typeof error.apiMessage === 'string' ? error.apiMessage : error.message;
    return { type: 'refusal', status, words, headers: error.headers };
  }
  return response ? { type: 'broken', response } : { type: 'unreachable', error };
}
