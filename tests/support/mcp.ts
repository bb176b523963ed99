import { Client, type ElicitResult } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { cli } from './oscar';

/** The protocol before its 2026 revision, where the server asks, and since, where the client calls again. */
export const ERAS = ['legacy', 'modern'] as const;

export interface ClientSetup {
  era?: (typeof ERAS)[number];
  flags?: string[];
  /** An installed `oscar`, in place of the built one. */
  program?: string;
  /** The person. Without one the client cannot ask. */
  person?: (message: string) => ElicitResult | Promise<ElicitResult>;
}

export const decide = (decision: string, words?: string): ElicitResult => ({
  action: 'accept',
  content: { decision, ...(words && { words }) },
});

/** The SDK's client on the built `oscar mcp`, until the test ends. */
export async function connect(
  env: Record<string, string>,
  { era = 'legacy', flags = [], program, person }: ClientSetup = {},
) {
  const client = new Client(
    { name: 'test', version: '1' },
    {
      capabilities: person ? { elicitation: {} } : {},
      versionNegotiation: { mode: era === 'legacy' ? 'legacy' : { pin: '2026-07-28' } },
    },
  );
  const asked: string[] = [];
  if (person)
    client.setRequestHandler('elicitation/create', ({ params }) => {
      asked.push(params.message);
      return person(params.message);
    });
  onTestFinished(() => client.close());
  const args = [...(program ? [] : [cli]), 'mcp', ...flags];
  await client.connect(new StdioClientTransport({ command: program ?? process.execPath, args, env }));

  async function tool(name: string, args = {}, options: Parameters<Client['callTool']>[1] = {}) {
    const { content, structuredContent, isError } = await client.callTool(
      { name, arguments: args },
      { timeout: 150_000, ...options },
    );
    const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    return { ...(structuredContent as Record<string, any>), content, text, isError };
  }
  return { client, asked, tool, script: (code: string, check?: string) => tool('run_script', { code, check }) };
}
