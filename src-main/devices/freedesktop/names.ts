import type { Failure } from '../../../src-shared/failure';
import { plainName, unknownApp } from '../apps';
import type { Entry } from './entries';

/** What people call a kind of application: its menu category, and a type whose handler is the user's choice. */
const KINDS: { words: string[]; category: string; type?: string }[] = [
  { words: ['browser', 'web browser', 'internet browser'], category: 'WebBrowser', type: 'x-scheme-handler/https' },
  { words: ['text editor', 'editor', 'notepad'], category: 'TextEditor', type: 'text/plain' },
  { words: ['file manager', 'files', 'file browser', 'explorer'], category: 'FileManager', type: 'inode/directory' },
  { words: ['terminal', 'terminal emulator', 'console'], category: 'TerminalEmulator' },
  { words: ['mail', 'email', 'e mail', 'mail client'], category: 'Email', type: 'x-scheme-handler/mailto' },
  { words: ['spreadsheet'], category: 'Spreadsheet' },
  { words: ['word processor'], category: 'WordProcessor' },
  { words: ['calculator'], category: 'Calculator' },
];

function plain(name: string): string {
  return plainName(name.replace(/\.desktop$/i, ''));
}

export function kindNamed(name: string): (typeof KINDS)[number] | undefined {
  return KINDS.find(({ words }) => words.includes(plain(name)));
}

/** The entries that answer best to a name. `kind` means that any of them would do. */
export function entriesNamed(entries: readonly Entry[], name: string): { found: Entry[]; kind: boolean } {
  const wanted = plain(name);
  const is = (other: string | undefined): boolean => other !== undefined && plain(other) === wanted;
  const holds = (other: string): boolean => ` ${plain(other)} `.includes(` ${wanted} `);
  const category = kindNamed(name)?.category ?? '';
  const tests: [kind: boolean, test: (entry: Entry) => boolean][] = [
    [false, (entry) => is(entry.name) && entry.inMenu],
    [false, (entry) => is(entry.id)],
    [true, (entry) => entry.inMenu && entry.categories.includes(category)],
    [true, (entry) => entry.inMenu && entry.names.some(is)],
    [true, (entry) => entry.inMenu && (is(entry.windowClass) || (is(entry.program) && takesNoOptions(entry)))],
    [true, (entry) => entry.inMenu && entry.genericNames.some(is)],
    [false, (entry) => entry.inMenu && (holds(entry.name) || holds(entry.id))],
    [false, (entry) => entry.inMenu && (is(entry.program) || entry.keywords.some(is))],
    [false, (entry) => is(entry.name)],
  ];
  for (const [kind, test] of wanted ? tests : []) {
    const found = entries.filter(test);
    if (found.length > 0) return { found, kind };
  }
  return { found: [], kind: false };
}

/** Tells the entry of a program itself from those that run it for one purpose, such as "thunar --bulk-rename". */
export function takesNoOptions(entry: Entry): boolean {
  return entry.command.slice(1).every((word) => word.startsWith('%'));
}

export function unknownEntry(entries: readonly Entry[], name: string): Failure {
  const inMenu = entries.filter((entry) => entry.inMenu);
  return unknownApp(name, inMenu);
}
