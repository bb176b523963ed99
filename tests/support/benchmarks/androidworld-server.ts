import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Kind {
  goals: string[];
  /** `answer` is what the agent last answered. */
  score(answer: string): number | boolean;
  initialize?(): void;
}

/** Stands in for AndroidWorld's server. It keeps the original's rules on methods, parameters and the order of calls. */
export async function startAndroidWorld(suite: Record<string, Kind>, goHome = () => {}) {
  const calls: string[] = [];
  const initialised = new Set<string>();
  let answer = '';
  const success = { status: 'success' };

  function route(name: string, query: URLSearchParams, body: string): object | undefined {
    const need = (parameter: string, form = /./) => form.exec(query.get(parameter) ?? '')!.input;
    const kind = () => suite[need('task_type')]!;
    const id = () => `${need('task_type')} ${need('task_idx', /^\d+$/)}`;
    calls.push(`${name} ${[...query.values()].join(' ')}`.trim());
    switch (name) {
      case 'GET /suite/task_list':
        return { task_list: Object.keys(suite).slice(0, need('max_index') === '-1' ? undefined : +need('max_index')) };
      case 'GET /suite/task_length':
        return { length: kind().goals.length };
      case 'POST /task/initialize':
        if (initialised.has(id())) throw new Error('It is initialised already.');
        answer = '';
        kind().initialize?.();
        initialised.add(id());
        return success;
      case 'POST /task/tear_down':
        initialised.delete(id());
        return success;
      case 'GET /task/goal':
        return { goal: initialised.has(id()) ? kind().goals[+need('task_idx')] : 'A goal with raw dates' };
      case 'GET /task/score':
        if (!initialised.has(id())) throw new Error('It is not initialised.');
        return { score: kind().score(answer) };
      case 'POST /reset':
        if (need('go_home', /^(true|false)$/) === 'true') goHome();
        answer = '';
        return success;
      case 'POST /execute_action':
        if (JSON.parse(body).action_type !== 'answer') throw new Error('The device does the acting.');
        answer = JSON.parse(body).text;
        return success;
    }
    return undefined;
  }

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://127.0.0.1');
    void text(request)
      .then((body) => route(`${request.method} ${pathname}`, searchParams, body))
      .then(
        (reply) => response.writeHead(reply ? 200 : 404).end(JSON.stringify(reply ?? { detail: 'Not Found' })),
        () => response.writeHead(500).end('Internal Server Error'),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, calls, initialised, stop };
}
