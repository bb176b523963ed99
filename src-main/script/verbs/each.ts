import { defineVerb } from '../verb';

export default defineVerb({
  name: 'each',
  signature:
    '<T>(items: T[], body: (item: T, index: number) => void, options?: { key?: (item: T) => string; check?: (item: T) => unknown }): void',
  doc: 'Does the same work on many records, and stops at the first that fails. `check` is read-only, and is tried for a few seconds after each body; if it cannot tell, as when it matches the middle of a text, the loop stops too. When the work is run again, items that are done are skipped, and one that broke halfway is redone only if `check` says that it is not there.',
  effects: [{ kind: 'changes', on: 'journal' }],
  run() {
    throw new Error('As each() calls back into the script, its body is in sandbox/prelude.js.');
  },
});
