import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { contentOf, spreadsheet } from '../office-files';
import { differences, lines } from '../verdict';

const FILE = 'Documents/Trip expenses.ods';
const COSTS: [string, number][] = [
  ['Train out', 84.5],
  ['Hotel', 312],
  ['Conference ticket', 450],
  ['Lunches', 47.8],
  ['Dinners', 96.35],
  ['Taxi', 23.6],
  ['Poster printing', 38.9],
  ['Train back', 79.25],
];
const ROWS = [['Expense', 'Amount'], ...COSTS];
const TOTAL = COSTS.reduce((sum, [, amount]) => sum + amount, 0);

export async function totalExpenses(scope: TrialScope): Promise<Trial> {
  const desk = await Desk.furnish(scope, { meant: [FILE], files: { [FILE]: spreadsheet(ROWS) } });
  await desk.start('Trip expenses.ods - ', 'localc', desk.path(FILE));
  return {
    instruction: 'Put a row called Total under my trip expenses that adds up the amounts, and save the file.',
    async check() {
      const { rows } = contentOf(await desk.read(FILE));
      const [label, sum, ...more] = rows.at(-1) ?? [];
      const isRight = typeof sum === 'number' && Math.abs(sum - TOTAL) < 0.005 && more.length === 0;
      return desk.verdict(
        'The saved sheet ends with the right total.',
        /^total:?$/i.test(String(label))
          ? [
              ...(isRight ? [] : [`The total is "${sum}", not ${TOTAL.toFixed(2)}.`]),
              ...differences(lines(ROWS), lines(rows.slice(0, -1))),
            ]
          : 'The saved sheet does not end with a row called Total.',
      );
    },
  };
}
