import type { Variables } from '../base/environment';
import type { Ablation } from './assistant';
import type { Terminal } from './terminal';

/** What evaluation's build entry exports. The command line loads it by its path, and only for `oscar eval`. */
export type Evaluate = (flags: EvaluationFlags, variables: Variables, terminal: Terminal) => Promise<ExitName>;

/** The command's arguments and flags, as its help explains them. */
export interface EvaluationFlags {
  benchmark: string;
  source?: string;
  task?: string[];
  group?: string[];
  tag?: string[];
  /** `index` counts from 1. */
  shard?: { index: number; of: number };
  list?: boolean;
  out?: string;
  agent: 'oscar' | 'baseline';
  without: Ablation[];
  protocol: 'single' | 'four-attempts';
  /** The benchmark's own phone. */
  device?: string;
  maxSteps?: number;
  maxCost?: number;
  compare?: string;
  report?: boolean;
  merge?: string[];
  verbose?: boolean;
  json?: boolean;
}

export type ExitName = 'success' | 'usage' | 'broken' | 'stopped';
