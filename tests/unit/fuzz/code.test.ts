import { parse } from 'acorn';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prepare } from '../../../src-main/script/sandbox/preflight';
import { parseRoutine } from '../../../src-main/routines/format';
import { fuzzing, garbled, orRefusal } from '../../support/fuzz';

const WORDS = `await async function return => () {} ... . ? // /* */ \${ params subtask routine before const new yield *
  null 1 'a' click if for of class static get **`
  .split(/\s+/)
  .flatMap((word) => [word, ` ${word} `]);

const SCRIPT = `const rows = await files.rows('a.csv');
async function enter({ name }) { await type(name, { into: 'Name' }); }
const form = { async save() { click('Save') } }
for await (const row of rows) if (row.name) await enter(row)
else log(\`No name: \${await read('Name')}\`);
rows.map(async (row) => await exists(row.name)).length`;

test('a garbled script is refused, or becomes a function body with the same lines', () => {
  const lines = (text: string) => text.split('\n').length;
  const holds = (code: string) => {
    const body = orRefusal(() => prepare(code, { readOnly: false }));
    if (body === undefined) return;
    expect(lines(body)).toBe(lines(code));
    parse(`(function () {${body}\n})`, { ecmaVersion: 2023 });
  };
  expect(prepare(SCRIPT, { readOnly: false })).toContain('return rows.map');
  fc.assert(fc.property(garbled(SCRIPT, WORDS), holds), fuzzing(4000));
});

const ROUTINE = `routine({ version: 1, name: 'Add', params: { company: 'Company' } });
const field = { name: 'Name' };
function rows() { return findAll({ role: 'row' }).length; }
subtask(\`Add \${params.company}\`, () => { type(params.company, { into: field }); }, (was) => rows() > was, {
  before: rows,
  risky: 'It is sent.',
});
subtask('Close', function () { press('escape') }, () => ({ closed: true }));`;

test('a garbled routine is refused by name, or each of its parts can be shown and run', () => {
  const holds = (source: string) => {
    const routine = orRefusal(() => parseRoutine(source, 'add.js'));
    if (!routine) {
      expect(() => parseRoutine(source, 'add.js')).toThrow('add.js');
      return;
    }
    parse(routine.shared, { ecmaVersion: 2023 });
    for (const { goal, code, check, before } of routine.parts) {
      expect(goal({ company: 'Acme' }).trim()).not.toBe('');
      for (const piece of [code, check, before])
        if (piece) prepare(piece.shown, { readOnly: false, known: routine.known });
    }
  };
  expect(parseRoutine(ROUTINE, 'add.js').parts).toHaveLength(2);
  fc.assert(fc.property(garbled(ROUTINE, WORDS), holds), fuzzing(4000));
});

test.each(['[', '(', '`${', 'a.b(', '!', 'x=>'])('%s without end is refused', (opening) => {
  const code = opening.repeat(40_000);
  expect(orRefusal(() => prepare(code, { readOnly: false }))).toBeUndefined();
  expect(orRefusal(() => parseRoutine(`${ROUTINE}\n${code}`, 'add.js'))).toBeUndefined();
});
