import { z } from 'zod';
import { unfit } from './unfit';

export const commandSchema = z.object({
  command: z.union([z.string().min(1), z.array(z.string()).min(1)]),
  shell: z.boolean().default(false),
});

/** A command of a task, known to stay on the throw-away desktop. */
export interface Command {
  argv: string[];
  /** Every program that it starts. */
  programs: string[];
}

export const VM_HOME = /\/home\/user(?![\w.-])/g;

export const APPLICATIONS: ReadonlySet<string> = new Set(
  'google-chrome gimp vlc libreoffice soffice mousepad thunar'.split(' '),
);
const TOOLS = new Set(
  '[ test echo true false sleep cd ls cat grep head tail wc sort stat diff mkdir touch cp mv rm chmod'.split(' '),
);
const PYTHON_MODULES = new Set(['pyautogui', 'time', 'pathlib', 're', 'json']);
const SHELL_TOKEN = /&&|\|\||\d?>>?|[;|\n<]|(?:"[^"]*"|'[^']*'|[^\s"';|&<>])+|\S/g;
const SUDO = /echo \S+ \| sudo -S /g;
/** A path from the root, from another user's home or up the tree, or an address. */
const OUTSIDE = /(?<![\w~.*-])\/(?!home\/user(?![\w.-])|dev\/null\b)[^\s'"]*|(?<![\w.])\.\.(?![\w.])|~\w+/;

/**
 * Tasks are written for a machine that is thrown away whole, and some install packages or change its clock. Here they
 * run with the user's rights, so only what is plainly confined to the desktop's home folder is let through. This
 * catches what OSWorld's tasks do. It is no sandbox for a file that was written to get past it.
 */
export function vet({ command, shell }: z.infer<typeof commandSchema>): Command {
  if (!shell) {
    const argv = typeof command === 'string' ? (simpleCommands(command)[0] ?? []) : command;
    return { argv, programs: [vetWords(argv)] };
  }
  // The home folder is ours, so nothing in it needs another user's rights. Given a list, a shell runs its first word.
  const script = ([command].flat()[0] ?? '').replace(SUDO, '');
  if (/[$`\\]/.test(script)) throw unfit(`Its command ${quoted(script)} has parts that only a shell can work out.`);
  const programs = simpleCommands(script).map((words) => {
    words.forEach(refuseOutside);
    return vetWords(words.slice(words.findIndex((word) => !/^VLC_\w+=/.test(word))));
  });
  return { argv: ['sh', '-c', script], programs };
}

function simpleCommands(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const [token] of script.matchAll(SHELL_TOKEN)) {
    if (/^(&&|\|\||[;|&\n])$/.test(token)) commands.push([]);
    else commands.at(-1)?.push(token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  }
  return commands.filter((words) => words.length > 0);
}

function vetWords([program = '', ...args]: string[]): string {
  if (/^python3?$/.test(program)) vetPython(args);
  else if (TOOLS.has(program) || APPLICATIONS.has(program)) args.forEach(refuseOutside);
  else throw unfit(`It runs ${quoted(program)}, which could reach beyond a throw-away desktop.`);
  return program;
}

function vetPython([flag, code = '']: string[]): void {
  if (flag !== '-c') throw unfit('It runs a Python program that is not part of the task.');
  const imports = code.matchAll(/\bfrom\s+([\w.]+)\s+import\b|\bimport\s+([\w., ]+)/g);
  const modules = Array.from(imports, ([, from, names = '']) => from ?? names.split(',')).flat();
  const other = modules.map((name) => name.trim()).find((name) => !PYTHON_MODULES.has(name));
  if (other) throw unfit(`Its Python code imports ${other}, which could reach beyond a throw-away desktop.`);
  for (const [, double, single] of code.matchAll(/"([^"]*)"|'([^']*)'/g)) refuseOutside(double ?? single ?? '');
}

function refuseOutside(word: string): void {
  if (OUTSIDE.test(word)) throw unfit(`It names ${quoted(word)}, which is outside the home folder.`);
}

function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}
