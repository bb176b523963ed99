import { expect, test } from 'vitest';
import { plannerToolbox, verifierToolbox } from '../../../src-main/planner/tools';

function read(name: string, input: unknown) {
  const toolbox = verifierToolbox.tools.some((tool) => tool.name === name) ? verifierToolbox : plannerToolbox;
  return toolbox.parse({ id: 'a', name, input }, []);
}

const json = JSON.stringify;
const one = { goal: 'Save', done_when: 'It is saved', code: "click('Save')" };
const plan = { subtasks: [one] };
const verdict = { status: 'partly-done', observed: 'One is in.', answer: 'Half.', not_done: ['Two'] };
const codeOf = (code: string) => (read('inspect', { code }).input as { code: string }).code;

test.each([
  ['a list as a string', { subtasks: json([one]) }],
  ['a list as a string twice over', { subtasks: json(json([one])) }],
  ['its items as strings', { subtasks: [json(one)] }],
  ['the whole input as a string', json(plan)],
  ['the whole input in its own field', { subtasks: json(plan) }],
  ['the whole input in a wrapper', { arguments: json(plan) }],
  ['one subtask without a list', { subtasks: one }],
  ['closing tags after the list', { subtasks: `${json([one])}</subtasks>\n</invoke>` }],
  ['the closing brace after the list', { subtasks: `${json([one])}\n}` }],
  ['a fence round the list', { subtasks: `\`\`\`json\n${json([one])}\n\`\`\`` }],
  ['a comma at the end of the list', { subtasks: `[${json(one)},]` }],
  ['a closing tag after code in a list as a string', { subtasks: json([{ ...one, code: `${one.code}</code>` }]) }],
  ['a field in another spelling', { Subtasks: [{ goal: one.goal, doneWhen: one.done_when, code: one.code }] }],
  ['empty fields', { subtasks: [{ ...one, risky: '', check: null, look_again: 'null' }] }],
  ['no risk', { subtasks: [{ ...one, risky: false }] }],
  ['a remark of its own', { ...plan, thought: 'Easy.', goal: 'All of it' }],
])('a plan with %s is taken', (_title, input) => {
  expect(read('plan', input).input).toEqual(plan);
});

test.each([
  [
    'act',
    { subtasks: [{ id: '2', lookAgain: 'False', code: '' }] },
    { subtasks: [{ id: 2, look_again: false, code: '' }] },
  ],
  ['act', { subtasks: '[{"id":1,"code":"a([1,]);\n\tb()"}]' }, { subtasks: [{ id: 1, code: 'a([1,]);\n\tb()' }] }],
  ['patch', { reason: 'Gone.', subtasks: '[]', drop: '2, 3' }, { reason: 'Gone.', subtasks: [], drop: [2, 3] }],
  ['patch', { reason: 'Gone.', subtasks: [], drop: 2 }, { reason: 'Gone.', subtasks: [], drop: [2] }],
  ['answer', { text: 42 }, { text: '42' }],
  ['answer', { text: 'Hello.</text>\n</invoke>' }, { text: 'Hello.' }],
  ['finish', '', {}],
  ['ask_user', { question: 'Which?', options: '["A", 2]' }, { question: 'Which?', options: ['A', '2'] }],
  ['infeasible', { reason: 'No.', only_prepared: 'true</parameter>' }, { reason: 'No.', only_prepared: true }],
  ['ledger', { from: '7', find: '[1]' }, { from: 7, find: '[1]' }],
  ['verdict', { ...verdict, status: 'Partly_Done', not_done: '["Two"]', done: '' }, verdict],
])('%s takes %j', (name, input, meant) => {
  expect(read(name, input).input).toEqual(meant);
});

test.each(['Ask_User', 'askUser', 'functions.ask_user'])('the tool %s is ask_user', (name) => {
  expect(read(name, { question: 'Which?' }).name).toBe('ask_user');
});

test.each([
  "type('</b>')</code>",
  "type('</b>')\n</parameter>\n</invoke>\n",
  "```js\ntype('</b>')\n```",
  "```\ntype('</b>')\n```</code>",
  "<script>type('</b>')</script>",
])('markup round the code %j is dropped', (code) => {
  expect(codeOf(code)).toBe("type('</b>')");
});

test.each([
  "type('<p>Hi</p>')\n",
  'type(`\n```js\nx\n```\n</code>`)',
  'a </b>/.exec(c).length',
  '["a", "b"]',
  "type('a\\nb &amp; c')",
  '```js\na()\n```\nor\n```js\nb()\n```',
  "click('A')</code> click('B')",
  '</code>',
])('the code %j stays as it is', (code) => {
  expect(codeOf(code)).toBe(code);
});

test.each(['<text>Hi</text>', 'End it with </text>', 'It ends in:\n</html>', '["a"]'])(
  'the answer %j stays as it is',
  (text) => expect(read('answer', { text }).input).toEqual({ text }),
);

test.each([
  ['plan', { subtasks: json([one]).slice(0, -2) }, /subtasks must be an array.*string that is not valid JSON/],
  ['plan', { subtasks: `${json([one])} ${json([one])}` }, /subtasks must be an array.*not valid JSON/],
  ['plan', { subtasks: [{ ...one, risk: 'It pays.' }] }, /subtasks\[0\]\.risk is no field.*risky/],
  ['plan', { ...plan, risky: 'It pays.' }, /risky belongs in an item of subtasks/],
  ['plan', { subtasks: [{ ...one, doneWhen: 'Other' }] }, /done_when is given twice/],
  ['plan', { subtasks: [{ ...one, check: true }] }, /expected string[^]*subtasks\[0\]\.check/],
  ['plan', { subtasks: [{ ...one, code: 7 }] }, /expected string[^]*subtasks\[0\]\.code/],
  ['plan', { subtasks: [{ ...one, risky: true }] }, /expected string[^]*risky/],
  ['act', { subtasks: [{ id: 1, script: 'a()' }] }, /script is no field.*code/],
  ['plan', { steps: [one] }, /subtasks[^]*steps is no field/],
  ['act', { subtasks: [{ id: '1st' }] }, /expected number[^]*subtasks\[0\]\.id/],
  ['act', { subtasks: [{ id: 1, look_again: 'maybe' }] }, /expected boolean/],
  ['patch', { reason: 'Gone.', subtasks: '' }, /subtasks must be an array/],
  ['ask_user', { question: 'Which?', options: 'A, B' }, /options must be an array/],
  ['ask_user', { question: 'Which?</question>\n<parameter name="options">["A"]' }, /question runs on into options/],
  ['answer', { text: 1.1 }, /expected string/],
  ['verdict', { ...verdict, status: 'not passed' }, /"passed"\|"partly-done"[^]*status/],
  ['computer.answer', { text: 'Hi' }, /no tool/],
])('%s with %j is not guessed at, and the model is told what is wrong', (name, input, told) => {
  expect(() => read(name, input)).toThrow(told);
});
