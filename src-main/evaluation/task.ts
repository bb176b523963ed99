import type { ChildProcess } from 'node:child_process';
import type { EventOf } from '../../src-shared/events';

/** A source of tasks: our own suite, or a public benchmark. */
export interface Benchmark {
  /** Rejects with a `setup` Failure when its data or its server cannot be had. */
  tasks(): Promise<Task[]>;
  /** Files to write beside the results, by name, such as a leaderboard's submission. */
  files?(endings: readonly (Ending & { taskId: string })[]): Record<string, string>;
}

export interface Task {
  /** Unique in its benchmark. */
  id: string;
  /** What results are broken down by: `easy` or `hard`, a level, an application. */
  group: string;
  /** Further names by which it can be picked, such as `tune` and `test`. */
  tags: readonly string[];
  /** A task whose set-up rejects is reported as such, and never scored. */
  setUp(scope: TrialScope): Promise<Trial>;
}

/** Half of our own suite: by group, then by id, how each task is set up. */
export type Half = Record<'easy' | 'hard', Record<string, Task['setUp']>>;

/** What a task is set up with. All that it hands out ends with the trial, however that ends. */
export interface TrialScope {
  readonly signal: AbortSignal;
  /** A throw-away desktop with an empty home folder. A trial that names no device runs on it. */
  desktop(): Promise<TrialDesktop>;
  /** Runs at the end of the trial, last first. */
  defer(cleanUp: () => unknown): void;
}

export interface TrialDesktop {
  readonly env: Readonly<Record<string, string>>;
  readonly home: string;
  /** Starts a program, without a shell, that ends with the desktop. */
  spawn(command: string, args?: string[], env?: Record<string, string>): ChildProcess;
  /** Runs a program to its end and gives what it printed. Rejects when it fails. */
  run(command: string, ...args: string[]): Promise<string>;
}

/** One task, set up and ready. The agent gets only `instruction` and `attachments`. */
export interface Trial {
  instruction: string;
  attachments?: string[];
  /** As `--device` takes it. */
  device?: string;
  maxSteps?: number;
  /**
   * Reads the real end state. It may be called after each of several attempts. One that rejects gives no score.
   * Missing when the answers are hidden: the task is run and reported, but not scored.
   */
  check?(ending: Ending): Promise<Score>;
}

/** What the agent said of its own work. Benchmarks know no run that is partly done, and go by its `cause`. */
export type Ending = Pick<EventOf<'run.ended'>, 'outcome' | 'cause' | 'summary'>;

export interface Score {
  /** From 0 to 1. Only 1 counts as solved. */
  value: number;
  /** What the checker found, in a sentence. */
  detail: string;
}
