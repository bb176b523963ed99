#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';
import { modeSchema } from '../../../src-shared/action';
import { Failure, messageOf } from '../../../src-shared/failure';
import type { Assistant } from '../../ports/assistant';
import { EXIT, exitOfProblem } from './exit';
import { listRuns, writeReport } from './history';
import { doctor, observe } from './inspection';
import { printError, printJson } from './output';
import { carryOut, type RunFlags, scriptOrder } from './running';

function positive(text: string): number {
  const value = Number(text);
  if (!Number.isFinite(value) || value <= 0) throw new InvalidArgumentError('Give a number above 0.');
  return value;
}

function count(text: string): number {
  if (!Number.isInteger(positive(text))) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

const program = new Command('oscar')
  .description('Does what you ask in your own applications, and shows its evidence.')
  .version(version)
  .option('--json', 'print JSON: for a run, one event a line')
  .option('-y, --yes', 'approve every plan and step, risky ones too')
  .addOption(new Option('--device <name>', 'what to drive').choices(['desktop']))
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Run with --help to see what is accepted.')
  .exitOverride();

/** Gives a command the assistant and its flags, and makes what it returns the exit status. */
function action<Flags>(
  command: Command,
  work: (assistant: Assistant, flags: Flags, args: string[]) => Promise<number>,
): void {
  command.action(async () => {
    // Loaded only now, so that help and wrong usage answer at once.
    const assistant = (await import('../../index')).createAssistant(process.env);
    try {
      process.exitCode = await work(assistant, command.optsWithGlobals() as Flags, command.args);
    } finally {
      await assistant.close();
    }
  });
}

function driving(usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .addOption(new Option('--mode <mode>', 'what to ask before').choices(modeSchema.options))
    .option('--max-steps <n>', 'the most inputs to send', count);
}

action<RunFlags>(
  driving('run <instruction...>', 'carry out an instruction')
    .option('--max-cost <dollars>', 'the most to spend on the model', positive)
    .option('--attach <file>', 'let OSCAR read this file; may be repeated', (file, files?: string[]) => [
      ...(files ?? []),
      file,
    ]),
  (assistant, flags, words) => carryOut(assistant, { instruction: words.join(' ') }, flags),
);
action<RunFlags>(
  driving('exec <file>', 'run an action script with no model; - reads it from standard input'),
  async (assistant, flags, [file = '']) => carryOut(assistant, await scriptOrder(file), flags),
);
action<RunFlags>(driving('example', 'run the bundled example, which needs no model'), async (assistant, flags) =>
  carryOut(assistant, await assistant.example(), flags),
);
action(
  program
    .command('observe')
    .description('show what the model would see')
    .option('--image <file>', 'save the annotated screenshot, as .png or .jpg'),
  observe,
);
action(
  program
    .command('doctor')
    .description('say what works here, and how to mend what does not')
    .option('--model', 'also send the model one small request'),
  doctor,
);
action(program.command('runs [words...]').description('list past runs, or those that hold these words'), listRuns);
action(
  program
    .command('report [run]')
    .description('export a run, by default the latest, as one HTML file')
    .option('-o, --output <file>', 'where to write it; - is standard output'),
  writeReport,
);

// A reader that has gone, such as `head`, is no reason to drop a run halfway.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.usage;
  else {
    const problem = error instanceof Failure ? error.problem : undefined;
    if (program.opts().json && problem) printJson({ type: 'error', problem });
    printError(problem ? `${problem.message}\n${problem.remedy}` : `OSCAR itself broke: ${messageOf(error)}`);
    process.exitCode = problem ? exitOfProblem(problem) : EXIT.broken;
  }
}
