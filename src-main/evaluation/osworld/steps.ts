import { z } from 'zod';
import { clock } from '../../base/clock';
import { commandSchema, vet } from './commands';
import type { Machine } from './machine';
import type { StepSpec } from './task-file';
import { parametersOf, unfit } from './unfit';

export interface Step {
  /** What must be installed, by the names that tasks use. */
  programs: string[];
  /** `launch` starts an application. `files` is a command that sends no input. */
  kind?: 'launch' | 'files';
  run(machine: Machine): Promise<void>;
}

/** Only OSWorld's own getters use the port, and the ones here read files and the tree. */
const DEBUGGING_PORT = /\s*--remote-debugging-port=\d+/g;
const NOTHING: Step = { programs: [], run: async () => {} };

/**
 * Fails at once, before anything has run, when a step cannot be done here. OSWorld does not wait for what it launches,
 * so a file that the next step writes is there before the application looks. Here that step goes first.
 */
export function stepsFor(specs: readonly StepSpec[]): Step[] {
  const steps: Step[] = [];
  for (const step of specs.map(stepFor)) {
    const afterLast = steps.findLastIndex(({ kind }) => kind !== 'launch') + 1;
    steps.splice(step.kind === 'files' ? afterLast : steps.length, 0, step);
  }
  return steps;
}

function stepFor({ type, parameters }: StepSpec): Step {
  if (type === 'sleep') {
    const { seconds } = parametersOf(z.object({ seconds: z.number().min(0).max(120) }), parameters, type);
    return { programs: [], run: ({ signal }) => clock.sleep(seconds * 1000, signal) };
  }
  if (type !== 'launch' && type !== 'execute' && type !== 'command')
    throw unfit(`Its step "${type}" ${type === 'download' ? 'needs the network' : 'is not implemented here'}.`);

  const { command, shell } = parametersOf(commandSchema.strict(), parameters, type);
  const words = [command].flat().join(' ');
  if (/^socat tcp-listen:9222,fork tcp:localhost:1337$/.test(words)) return NOTHING;
  const [, victim] = /^pkill ([\w-]+)$/.exec(words) ?? [];
  if (victim) return { programs: [], run: (machine) => machine.end(victim) };

  const portless = (text: string): string => text.replace(DEBUGGING_PORT, '');
  const vetted = vet({
    command: typeof command === 'string' ? portless(command) : command.filter((word) => !word || portless(word)),
    shell,
  });
  const sendsInput = words.includes('pyautogui');
  const programs = [...vetted.programs, ...(sendsInput ? ['xdotool'] : [])];
  if (type === 'launch') return { programs, kind: 'launch', run: (machine) => machine.launch(vetted) };
  return {
    programs,
    kind: sendsInput ? undefined : 'files',
    async run(machine) {
      const { status, error } = await machine.execute(vetted.argv);
      // OSWorld ignores the status, and tasks rely on that. But Python that breaks here has met a stand-in's limit.
      if (status !== 0 && error.includes('Traceback'))
        throw unfit(`Its Python code broke: ${error.trim().split('\n').at(-1)}.`);
      await machine.settle();
    },
  };
}
