#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { Failure, messageOf } from '../../../src-shared/failure';
import { action, driving, positive } from './commands';
import { addEval } from './evaluation';
import { EXIT, exitOfProblem } from './exit';
import { listRuns, writeReport } from './history';
import { addInspection } from './inspection';
import { printError, printJson } from './output';
import { addRoutines } from './routines';
import { carryOut, resume, type RunFlags, scriptOrder } from './running';

const program = new Command('oscar')
  .description('Does what you ask in your own applications, and shows its evidence.')
  .version(version)
  .option('--json', 'print JSON: for a run, one event a line')
  .option('-y, --yes', 'approve every plan and step, risky ones too')
  .option('--device <name>', 'what to drive: desktop, virtual, android[:SERIAL] or osworld:URL')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Run with --help to see what is accepted.')
  .exitOverride();

action<RunFlags>(
  driving(program, 'run <instruction...>', 'carry out an instruction')
    .option('--max-cost <dollars>', 'the most to spend on the model', positive)
    .option('--attach <file>', 'let OSCAR read this file; may be repeated', (file, files?: string[]) => [
      ...(files ?? []),
      file,
    ]),
  (assistant, flags, words) => carryOut(assistant, { instruction: words.join(' ') }, flags),
);
action<RunFlags>(
  driving(program, 'resume [run]', 'go on with a run that ended short, by default the latest').option(
    '--max-cost <dollars>',
    'the most to spend on the model',
    positive,
  ),
  resume,
);
action<RunFlags>(
  driving(program, 'exec <file>', 'run an action script with no model; - reads it from standard input'),
  async (assistant, flags, [file = '']) => carryOut(assistant, await scriptOrder(file), flags),
);
action<RunFlags>(
  driving(program, 'example', 'run the bundled example, which needs no model'),
  async (assistant, flags) => carryOut(assistant, await assistant.example(flags.device), flags),
);
addRoutines(program);
addInspection(program);
action(program.command('runs [words...]').description('list past runs, or those that hold these words'), listRuns);
action(
  program
    .command('report [run]')
    .description('export a run, by default the latest, as one HTML file')
    .option('-o, --output <file>', 'where to write it; - is standard output'),
  writeReport,
);
addEval(program);
const mcp: Command = driving(
  program,
  'mcp',
  'serve another program over standard input and output, by the Model Context Protocol',
)
  .option('--max-cost <dollars>', 'the most to spend on the model in one run', positive)
  .action(async () => (await import('../mcp')).serveMcp(mcp.optsWithGlobals()));

// A reader that has gone, such as `head`, is no reason to drop a run halfway.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// In a package this runs in Electron as Node. An Electron application that inherited the switch would start so too.
delete process.env.ELECTRON_RUN_AS_NODE;

try {
  // Left to find the arguments itself, commander expects Electron's to have no script among them.
  await program.parseAsync(process.argv);
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.usage;
  else {
    const problem = error instanceof Failure ? error.problem : undefined;
    if (program.opts().json && problem) printJson({ type: 'error', problem });
    printError(problem ? `${problem.message}\n${problem.remedy}` : `OSCAR itself broke: ${messageOf(error)}`);
    process.exitCode = problem ? exitOfProblem(problem) : EXIT.broken;
  }
}
