import { expect, test } from 'vitest';
import { answerOf, formOf } from '../../src-main/hosts/mcp/forms';

function ask(options: string[], words: string) {
  const question = { kind: 'question' as const, text: 'Which?', options };
  const answer = answerOf(question, { action: 'accept', content: { words } });
  return { shown: formOf(question).message.split('\n').slice(1), reply: answer.kind === 'reply' && answer.text };
}

test.each([
  [['Red', 'Green'], '2', 'Green'],
  [['Red', 'Green'], '0x2', '0x2'],
  [['Red', 'Green'], '2.0', '2.0'],
  [['Red', 'Green'], '3', '3'],
  [['report-2023.pdf', 'report-2024.pdf'], '2', 'report-2024.pdf'],
  [['2', '5', '10'], '2', '2'],
  [['10', '20'], '2', '2'],
  [['2 copies', '1 copy', 'None'], '1', '1'],
  [['Sheet2', 'Sheet1'], '2', '2'],
  [['10', '20'], 'B', '20'],
  [['B', 'A', '3'], 'a', 'a'],
])('among %j, "%s" means %s', (options, words, meant) => expect(ask(options, words).reply).toBe(meant));

test('options are listed with what picks them', () => {
  expect(ask(['Red', 'Green'], '').shown).toEqual(['  1. Red', '  2. Green']);
  expect(ask(['10', '20'], '').shown).toEqual(['  a. 10', '  b. 20']);
  expect(ask(['Gate B', 'Gate 1'], '').shown).toEqual(['  • Gate B', '  • Gate 1']);
});
