import { isPhone } from '../../src-shared/devices';
import { type Failure, setupFailure } from '../../src-shared/failure';
import type { EvaluationFlags } from '../ports/evaluation';
import { androidWorldBenchmark } from './androidworld';
import { gaiaBenchmark } from './gaia';
import { osworldBenchmark } from './osworld';
import { ownSuite } from './suite';
import type { Benchmark } from './task';

interface Source {
  title: string;
  /** What its source is, where it needs one. */
  needs?: string;
  open(source: string, device?: string): Benchmark;
}

export const BENCHMARKS = new Map<string, Source>([
  ['suite', { title: 'the everyday suite', open: ownSuite }],
  ['osworld', { title: 'OSWorld', needs: "the folder of OSWorld's task files", open: osworldBenchmark }],
  [
    'androidworld',
    { title: 'AndroidWorld', needs: "the address of AndroidWorld's server", open: androidWorldBenchmark },
  ],
  ['gaia', { title: 'GAIA', needs: "GAIA's metadata.jsonl, or its folder", open: gaiaBenchmark }],
]);

export function benchmarkOf({ benchmark: name, source, device }: EvaluationFlags): Benchmark {
  const refusal = (message: string, remedy: string): Failure => setupFailure('bad-benchmark', message, remedy);
  const known = BENCHMARKS.get(name);
  if (!known)
    throw refusal(
      `There is no benchmark ${JSON.stringify(name)}.`,
      `Give one of ${[...BENCHMARKS.keys()].join(', ')}.`,
    );
  if (known.needs && !source) throw refusal(`${name} needs a source.`, `After its name, give ${known.needs}.`);
  if (!known.needs && source) throw refusal(`${name} takes no source.`, 'Pick tasks with --task, --group or --tag.');
  if (device !== undefined && !(name === 'androidworld' && isPhone(device)))
    throw refusal(
      `${name} cannot be run on ${JSON.stringify(device)}, as an evaluation approves every step.`,
      'Leave --device out. It only picks the emulator of androidworld.',
    );
  return known.open(source ?? '', device);
}
