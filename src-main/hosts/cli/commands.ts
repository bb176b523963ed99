import { type Command, InvalidArgumentError, Option } from 'commander';
import { modeSchema } from '../../../src-shared/action';
import type { Variables } from '../../base/environment';
import type { Assistant } from '../../ports/assistant';
import { EXIT } from './exit';

export function positive(text: string): number {
  const value = Number(text);
  if (!Number.isFinite(value) || value <= 0) throw new InvalidArgumentError('Give a number above 0.');
  return value;
}

export function count(text: string): number {
  if (!Number.isInteger(positive(text))) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

/** Gives a command the assistant and its flags, and makes what it returns the exit status. Nothing is success. */
export type SetAction = <Flags>(
  command: Command,
  work: (assistant: Assistant, flags: Flags, args: string[]) => Promise<number | void>,
) => void;

export function actionsWith(variables: Variables): SetAction {
  return (command, work) =>
    command.action(async () => {
      // Loaded only now, so that help and wrong usage answer at once.
      const assistant = (await import('../../index')).createAssistant(variables);
      try {
        process.exitCode = (await work(assistant, command.optsWithGlobals<never>(), command.args)) ?? EXIT.success;
      } finally {
        await assistant.close();
      }
    });
}

/** A command that starts runs. `spending` is the help of --max-cost, for one that may call a model. */
export function driving(program: Command, usage: string, description: string, spending?: string): Command {
  const command = program
    .command(usage)
    .description(description)
    .addOption(new Option('--mode <mode>', 'what to ask before').choices(modeSchema.options))
    .option('--max-steps <n>', 'the most inputs to send', count);
  return spending ? command.option('--max-cost <dollars>', `the most to spend ${spending}`, positive) : command;
}
