import { setupFailure } from '../../../src-shared/failure';
import { type Context, type Fault, lasting, quote, type Refusal } from '../faults';

const HEADER = 'anthropic-workspace-id';
const WHERE = 'in Settings or OSCAR_WORKSPACE_ID. The Claude Console lists the IDs under Settings, Workspaces.';
const CORRECT = `Correct the workspace ID, or clear it for a key that is tied to one workspace, ${WHERE}`;

/** None for an empty id, which the API would refuse. */
export function workspaceHeaders(id = ''): Record<string, string> {
  if (/[^!-~]/.test(id)) {
    const message = 'The workspace ID holds a space or another character that no ID has.';
    throw setupFailure('bad-workspace', message, CORRECT);
  }
  return id ? { [HEADER]: id } : {};
}

/** The API has no code for these. A workspace's spending limit or its access to a model is another matter. */
export function workspaceFault(
  { status, words }: Refusal,
  id: string | undefined,
  context: Pick<Context, 'apiKey' | 'host'>,
): Fault | undefined {
  const namesHeader = words.toLowerCase().includes(HEADER);
  if (!id) {
    const remedy = `Make a key for one workspace, or give the workspace's ID ${WHERE}`;
    const message = 'The API key is not tied to one workspace, so each request must name one.';
    return namesHeader ? lasting('setup', 'no-workspace', message, remedy) : undefined;
  }
  const isUnknown = status === 404 && /workspace/i.test(words) && !/\bmodel\b/i.test(words);
  if (!namesHeader && !isUnknown) return undefined;
  const message = `${context.host} did not accept the workspace ID. It said: "${quote(words, context)}"`;
  return lasting('setup', 'bad-workspace', message, CORRECT);
}
