import type { Score } from '../task';
import { getterFor } from './getters';
import type { Machine } from './machine';
import { metricFor } from './metrics';
import type { TaskSpec } from './task-file';
import { unfit } from './unfit';

interface Evaluator {
  programs: string[];
  score(machine: Machine): Promise<Score>;
}

/** Fails at once, before anything has run, when a getter or a metric is lacking. */
export function evaluatorFor({ func, conj, result, expected }: TaskSpec['evaluator']): Evaluator {
  const parts = func.map((name, index) => {
    const [source, wanted] = [result[index], expected[index]];
    if (wanted && wanted.type !== 'rule') throw unfit(`Its getter "${wanted.type}" is not implemented here.`);
    metricFor(name, wanted?.rules);
    if (!source) throw unfit(`Its metric "${name}" has no result to judge.`, 'Copy it again from the benchmark.');
    return { name, rules: JSON.stringify(wanted?.rules ?? {}), getter: getterFor(source) };
  });
  return {
    programs: parts.flatMap(({ getter }) => getter.programs ?? []),
    async score(machine) {
      const verdicts = [];
      for (const { name, rules, getter } of parts)
        verdicts.push({ name, ...metricFor(name, JSON.parse(machine.localise(rules)))(await getter.read(machine)) });
      // Every metric here gives 0 or 1, so OSWorld's mean and maximum come to this.
      const passes = conj === 'and' ? verdicts.every((one) => one.passes) : verdicts.some((one) => one.passes);
      const told = verdicts.map((one) => `${one.name} ${one.passes ? 'passed' : 'failed'} on ${one.found}`);
      return { value: Number(passes), detail: `${told.join('; ')}.` };
    },
  };
}
