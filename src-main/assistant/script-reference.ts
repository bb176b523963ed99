import { declarations } from '../script/api';
import type { Assistant } from '../ports/assistant';
import { isApiKey } from '../ports/storage';

export { VERB_NAMES } from '../script/api';
export { MAX_SCRIPT_LENGTH } from '../script/sandbox/preflight';

/** What a model other than OSCAR's own needs to write scripts for this device. */
export async function scriptReference(assistant: Assistant, device?: string): Promise<string> {
  const { name, habits, lacks } = (await assistant.device(device)).platform;
  const secrets = (await assistant.vault.list()).map((secret) => secret.name).filter((one) => !isApiKey(one));
  return [
    `The device is ${name}. ${habits}`,
    'Each script is a run of its own: remember() and what each() has done last only as far as its check.',
    ...(secrets.length > 0 ? [`The user's secrets are named ${JSON.stringify(secrets)}.`] : []),
    `\`\`\`ts\n${declarations({ lacks })}\n\`\`\``,
  ].join('\n');
}
