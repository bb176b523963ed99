import { z } from 'zod';
import { messageOf, setupFailure } from '../../../src-shared/failure';
import { clock } from '../../base/clock';

/** Preparing a task restores its applications' data on an emulator, which takes minutes on a slow one. */
const TIMEOUT_MS = 280_000;
const REMEDY = "Start AndroidWorld's server, wait until its /health answers, and give its address.";

export type Instance = { task_type: string; task_idx: number };
type Query = Record<string, string | number | boolean>;

const done = z.object({ status: z.literal('success') });

/** The routes of AndroidWorld's server that concern tasks. */
export class TaskServer {
  constructor(
    private readonly url: string,
    private readonly signal?: AbortSignal,
  ) {}

  async instances(): Promise<Instance[]> {
    const names = z.object({ task_list: z.array(z.string()) });
    const count = z.object({ length: z.int().min(0).max(10_000) });
    const instances: Instance[] = [];
    for (const task_type of (await this.ask('GET', 'suite/task_list', { max_index: -1 }, names)).task_list) {
      const { length } = await this.ask('GET', 'suite/task_length', { task_type }, count);
      instances.push(...Array.from({ length }, (_, task_idx) => ({ task_type, task_idx })));
    }
    return instances;
  }

  async initialize(instance: Instance): Promise<void> {
    await this.ask('POST', 'task/initialize', instance, done);
  }

  async tearDown(instance: Instance): Promise<void> {
    await this.ask('POST', 'task/tear_down', instance, done);
  }

  async reset(goHome: boolean): Promise<void> {
    await this.ask('POST', 'reset', { go_home: goHome }, done);
  }

  async goal(instance: Instance): Promise<string> {
    return (await this.ask('GET', 'task/goal', instance, z.object({ goal: z.string() }))).goal;
  }

  async answer(text: string): Promise<void> {
    await this.ask('POST', 'execute_action', {}, done, { action_type: 'answer', text });
  }

  /** Some of its tasks give a truth value. */
  async score(instance: Instance): Promise<number> {
    const reply = z.object({ score: z.union([z.number().min(0).max(1), z.boolean()]) });
    return Number((await this.ask('GET', 'task/score', instance, reply)).score);
  }

  private async ask<T>(method: string, route: string, query: Query, schema: z.ZodType<T>, body?: object): Promise<T> {
    if (!/^https?:\/\//i.test(this.url) || !URL.canParse(this.url))
      throw setupFailure('bad-address', `${JSON.stringify(this.url)} is not an http address.`, REMEDY);
    const url = new URL(route, this.url.replace(/\/?$/, '/'));
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
    const response = await fetch(url, {
      method,
      redirect: 'error',
      signal: AbortSignal.any([clock.timeout(TIMEOUT_MS), ...(this.signal ? [this.signal] : [])]),
      ...(body && { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } }),
    }).catch((error: unknown) => {
      this.signal?.throwIfAborted();
      const why = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      throw setupFailure('no-server', `AndroidWorld's server at ${url.origin} does not answer (${why}).`, REMEDY);
    });
    const { data, success } = schema.safeParse(await response.json().catch(() => undefined));
    if (response.ok && success) return data;
    if (response.status >= 500)
      throw setupFailure('server-error', `AndroidWorld's server failed on /${route}.`, 'Its log says why.');
    const message = `${url.origin} does not answer /${route} as AndroidWorld's server does (status ${response.status}).`;
    throw setupFailure('wrong-server', message, REMEDY);
  }
}
