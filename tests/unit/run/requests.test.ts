import { describe, expect, test } from 'vitest';
import type { Answer } from '../../../src-shared/requests';
import { useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop } from '../../support/fake-device';
import { act, finish, patch, plan, tool, verdict } from '../../support/fake-model';
import { at, runOn } from '../../support/fake-run';
import { clicking, office } from './office';

useSimulatedTime();

const [A, B, C] = [clicking('A'), clicking('B'), clicking('C')];
const dead = { ...A, code: "click('Dead')" };
const yes: Answer = { kind: 'approve' };
const no: Answer = { kind: 'decline' };
const instead: Answer = { kind: 'decline', message: 'Use C.' };
const always: Answer = { kind: 'approve', scope: 'run' };

describe('modes', () => {
  const planner = [plan(dead, clicking('Send')), patch(A)];

  test.each([
    ['supervised', ['plan', 'step', 'replan', 'step', 'step']],
    ['guarded', ['replan', 'step']],
    ['auto', ['step']],
  ] as const)('%s asks before %j', async (mode, kinds) => {
    const run = await runOn(office(), { planner, mode, answers: [] });
    expect(run).toMatchObject({ kinds, outcome: 'verified' });
    expect(run.requests.at(-1)).toMatchObject({
      risk: { kind: 'send' },
      step: { action: { target: { name: 'Send' } } },
    });
  });

  test.each([
    ['supervised', []],
    ['guarded', ['click Dead']],
    ['auto', ['click Dead', 'click A']],
  ] as const)('with nobody to ask, %s stops at its first question', async (mode, received) => {
    expect(await runOn(office(), { planner, mode, approver: 'nobody' })).toMatchObject({
      outcome: 'declined',
      received,
    });
  });

  test('a change of mode holds from the next step', async () => {
    const onEvent = at('step.finished', 1, (send) => send({ type: 'set-mode', mode: 'supervised' }));
    const run = await runOn(office(), { script: "click('A'); click('B')", onEvent, answers: [no] });
    expect(run).toMatchObject({ received: ['click A'], kinds: ['step'] });
  });
});

describe('a plan or re-plan', () => {
  const edit: Answer = { kind: 'edit-plan', subtasks: [{ goal: 'C' }] };
  const coded = act({ ...C, id: 2 });

  test.each([
    ['plan', yes, finish, ['click A'], 'verified'],
    ['plan', no, finish, [], 'declined'],
    ['plan', instead, plan(C), ['click C'], 'verified'],
    ['plan', edit, coded, ['click C'], 'verified'],
    ['replan', yes, finish, ['click Dead', 'click A'], 'verified'],
    ['replan', no, finish, ['click Dead'], 'declined'],
    ['replan', instead, plan(C), ['click Dead', 'click C'], 'verified'],
    ['replan', edit, coded, ['click Dead', 'click C'], 'verified'],
  ])('%s answered with %j', async (kind, answer, next, received, outcome) => {
    const first = kind === 'plan' ? [plan(A)] : [plan(dead), patch(A)];
    const mode = kind === 'plan' ? 'supervised' : 'guarded';
    const run = await runOn(office(), { planner: [...first, next], mode, answers: [answer] });
    expect(run.kinds[0]).toBe(kind);
    expect(run).toMatchObject({ received, outcome });
  });

  test.each([{ check: "exists('Dead')" }, { before: '1' }])('a weakened done-when is shown: %j', async (change) => {
    const planner = [plan({ ...A, code: '', look_again: true }), act({ id: 1, code: '', ...change })];
    const run = await runOn(office(), { planner, answers: [no] });
    expect(run.requests).toMatchObject([{ kind: 'replan', removed: [{ check: A.check }], added: [change] }]);
  });

  test('an edited goal is written anew, later code is confirmed again, and finished work stays', async () => {
    const subtasks = [
      { id: 1, goal: 'Undo' },
      { id: 2, goal: 'Turn the page' },
      { id: 3, goal: 'C' },
    ];
    const onEvent = at('script.started', 2, (send) => send({ type: 'edit-plan', subtasks }));
    const turn = { id: 2, code: "click('Next')", check: "exists('Page 2')" };
    const planner = [plan(A, B, C), act(turn), act({ ...turn, done_when: 'Page 2 shows.' }), act({ id: 3 })];
    const run = await runOn(office(), { planner, onEvent, answers: [] });
    expect(run).toMatchObject({ received: ['click A', 'click Next', 'click C'], done: ['A', 'Turn the page', 'C'] });
    expect(run.told[1]).toContain('needs confirming');
    expect(run.told[2]).toContain('no done_when');
  });
});

describe('a step', () => {
  const script = "click('A'); click('B')";

  test.each<[Answer, string[], number]>([
    [yes, ['click A', 'click B'], 2],
    [{ kind: 'approve', scope: 'subtask' }, ['click A', 'click B'], 1],
    [always, ['click A', 'click B'], 2],
    [{ kind: 'skip' }, ['click B'], 2],
    [no, [], 1],
  ])('answered with %j', async (answer, received, asked) => {
    const run = await runOn(office(), { script, mode: 'supervised', answers: [answer] });
    expect([run.received, run.kinds.length]).toEqual([received, asked]);
  });

  test('declined with a message goes to the planner', async () => {
    const run = await runOn(office(), { planner: [plan(clicking('Delete')), plan(C)], answers: [instead] });
    expect(run).toMatchObject({ outcome: 'verified', received: ['click C'] });
    expect(run.told[1]).toMatch(/declined the step click button "Delete"[^]*From the user: Use C/);
  });

  test('can be given another text', async () => {
    const answers: Answer[] = [{ kind: 'edit-step', text: 'Eve' }];
    const run = await runOn(office(), { script: "type('Ada', { into: 'Name' })", mode: 'supervised', answers });
    expect(run).toMatchObject({ received: ['click Name', 'type Name: Eve'], kinds: ['step'] });
  });

  test('moved to a risky target is asked about again', async () => {
    const answers: Answer[] = [{ kind: 'edit-step', target: 4 }, no];
    const run = await runOn(office(), { script, mode: 'supervised', answers });
    expect(run).toMatchObject({ received: [], requests: [{}, { risk: { because: 'Delete' } }] });
  });

  test('widened to the subtask still asks about what is risky, and about the next subtask', async () => {
    const planner = [plan({ ...A, code: "click('A'); click('B'); click('Send')" }, C)];
    const run = await runOn(office(), {
      planner,
      mode: 'supervised',
      answers: [yes, { kind: 'approve', scope: 'subtask' }],
    });
    expect(run.requests.flatMap((one) => (one.kind === 'step' ? [one.step.action.target?.name] : []))).toEqual([
      'A',
      'Send',
      'C',
    ]);
  });

  test('widened to the subtask does not cover what the user then changes it into', async () => {
    const onEvent = at('step.finished', 1, (send) => send({ type: 'steer', text: 'B instead.' }));
    const planner = [plan(A), act({ id: 1, code: B.code })];
    const run = await runOn(office(), {
      planner,
      onEvent,
      mode: 'supervised',
      answers: [yes, { kind: 'approve', scope: 'subtask' }, no],
    });
    expect(run.received).toEqual(['click A']);
  });

  test.each([undefined, 'It loses data.'])(
    'a grant covers one control for a whole loop (flagged: %s)',
    async (risky) => {
      const code = "for (let i = 0; i < 5; i++) click('Delete'); click('Send')";
      const run = await runOn(office(), { planner: [plan({ code, risky })], answers: [always, no] });
      expect(run).toMatchObject({ received: Array(5).fill('click Delete'), kinds: ['step', 'step'] });
      expect(run.all('grants')).toMatchObject([{ grants: [{ verb: 'click', target: { name: 'Delete' } }] }]);
    },
  );

  test('a grant does not reach another window', async () => {
    const desktop = new FakeDesktop(...['One', 'Two'].map((title) => ({ title, widgets: [button('Delete')] })));
    const code = "for (const window of ['One', 'Two']) click({ name: 'Delete', window })";
    expect((await runOn(desktop, { script: code, answers: [always, no] })).received).toHaveLength(1);
  });

  test('a revoked grant asks again', async () => {
    const onEvent = at('step.finished', 2, (send) => send({ type: 'revoke-grants' }));
    const run = await runOn(office(), { script: "for (;;) click('Delete')", onEvent, answers: [always, no] });
    expect([run.received.length, run.all('grants').at(-1)?.grants]).toEqual([2, []]);
  });

  test('the planner can raise the risk, and a patch does not lower it', async () => {
    const planner = [plan({ ...dead, risky: 'It books a room.' }), patch(A)];
    const run = await runOn(office(), { planner, mode: 'auto', answers: [] });
    expect(run.requests).toMatchObject(Array(2).fill({ risk: { kind: 'flagged', because: 'It books a room.' } }));
  });

  test.each([
    ['by name follows it when it moves', "click('Delete Beta')", ['click Delete Beta']],
    ['by point is refused when another has taken its place', 'click({ x: 9, y: 29 })', []],
  ])('approved %s', async (_title, code, received) => {
    const widgets = [button('Delete Alpha'), button('Delete Beta')];
    const run = await runOn(new FakeDesktop({ title: 'List', widgets }), {
      script: code,
      answers: [() => (widgets.reverse(), yes)],
    });
    expect(run.received).toEqual(received);
  });

  test('takes no answer of the wrong kind, to another request, or a second time', async () => {
    const run = await runOn(office(), {
      script: "click('Delete'); click('Send')",
      answers: [
        yes,
        (_request, send) => {
          for (const requestId of [1, 3]) send({ type: 'answer', requestId, answer: yes });
          send({ type: 'answer', requestId: 2, answer: { kind: 'reply', text: 'Yes.' } });
          return no;
        },
      ],
    });
    expect(run).toMatchObject({ outcome: 'declined', received: ['click Delete'] });
  });
});

describe('a question', () => {
  const planner = [tool('ask_user', { question: 'Which?', options: ['A', 'C'] }), plan(C)];

  test("is answered in the user's own turn, by a reply or a message", async () => {
    for (const answer of [{ kind: 'reply', text: 'The last.' } as const, undefined]) {
      const run = await runOn(office(), {
        planner,
        answers: [(_request, send) => answer ?? (send({ type: 'steer', text: 'The last.' }), undefined)],
      });
      expect(run).toMatchObject({ requests: [{ text: 'Which?', options: ['A', 'C'] }], received: ['click C'] });
      expect(run.model.asked[1]?.turn.content).toMatchObject([{ text: expect.stringContaining('The last.') }]);
    }
  });

  test.each([
    [no, 'declined'],
    [instead, 'verified'],
  ])('answered with %j ends %s', async (answer, outcome) => {
    expect((await runOn(office(), { planner, answers: [answer] })).outcome).toBe(outcome);
  });
});

test.each([
  [yes, 'verified', 'passed by user'],
  [no, 'unverified', 'unknown by model'],
  [instead, 'verified', 'failed by user'],
])('a result that no model can tell, answered with %j, ends %s', async (answer, outcome, result) => {
  const run = await runOn(office(), { planner: [finish, patch(C)], verifier: [verdict('unknown')], answers: [answer] });
  const first = run.all('verified')[0]?.result;
  expect([run.kinds[0], run.outcome, `${first?.status} by ${first?.method}`]).toEqual(['confirm', outcome, result]);
});
