import type { FailureCode } from '../../../src-shared/failure';
import type { MessagePort } from 'node:worker_threads';

/** The most that it grows to: room for the rows of a large export, and for their JSON while it is parsed. */
export const MEMORY_MIB = 512;

/** The worker sleeps on `bell` after each call, until the host has put a `CallReply` on `replies` and rung it. */
export interface WorkerSetup {
  /** QuickJS, compiled. */
  wasmModule: object;
  bell: Int32Array;
  replies: MessagePort;
}

export interface ScriptOrder {
  body: string;
  names: readonly string[];
  /** JSON. */
  before: string;
  scope?: Scope;
}

/** What all the scripts of a routine can use. */
export interface Scope {
  params: Record<string, string>;
  /** Its own declarations, as `prepareShared` gives them. */
  shared: string;
}

export interface ScriptError {
  message: string;
  /** The code of the host's Failure; none for an error of the script's own. */
  code?: FailureCode;
  isTypeError?: true;
  line?: number;
  /** The top-level statement, counted from 0. */
  statement?: number;
}

export type CallReply = { value: unknown } | { error: ScriptError };

export type WorkerMessage =
  | { type: 'started' }
  | { type: 'parsing'; characters: number }
  | { type: 'call'; name: string; args: unknown[]; line?: number; statement?: number }
  | { type: 'returned'; value: unknown }
  | { type: 'threw'; error: ScriptError };
