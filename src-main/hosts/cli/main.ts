#!/usr/bin/env node
import { CommanderError } from 'commander';
import { Failure, messageOf } from '../../../src-shared/failure';
import { readEnvironment } from '../../base/environment';
import { EXIT, exitOfProblem } from './exit';
import { printError, printJson, terminal } from './output';
import { createProgram } from './program';

// A reader that has gone, such as `head`, is no reason to drop a run halfway.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// In a package this runs in Electron as Node. An Electron application that inherited the switch would start so too.
delete process.env.ELECTRON_RUN_AS_NODE;

const program = createProgram(process.env);
try {
  terminal.allowsColour = readEnvironment(process.env).allowsColour;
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
