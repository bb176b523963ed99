import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Mode, modeSchema, type Step } from '../../../src-shared/action';
import type { Command } from '../../../src-shared/commands';
import { isSuccess, type RunEvent } from '../../../src-shared/events';
import { Failure } from '../../../src-shared/failure';
import type { Subtask } from '../../../src-shared/plan';
import { type Answer, ANSWERS } from '../../../src-shared/requests';
import { elapse, useSimulatedTime } from '../../support/fake-clock';
import { lostDevice } from '../../support/fake-device';
import { act, type FakeReply, finish, type Line, patch, plan, tool, verdict } from '../../support/fake-model';
import { runOn, type Send } from '../../support/fake-run';
import { fuzzing } from '../../support/fuzz';
import { DESIGN } from './design';
import { office } from './office';

useSimulatedTime();

const few = <T>(one: fc.Arbitrary<T>, maxLength: number, minLength = 0) =>
  fc.array(one, { minLength, maxLength, size: 'max' });
const often = <T>(usual: fc.Arbitrary<T>, rare: fc.Arbitrary<T>) => fc.oneof({ arbitrary: usual, weight: 5 }, rare);
const upTo = (max: number) => fc.noBias(fc.nat(max));

const statement = often(
  fc.constantFrom(
    ...['A', 'B', 'Next', 'Dead', 'Delete', 'Send'].map((name) => `click('${name}')`),
    'click({ x: 9, y: 69 })',
    "press('enter')",
    "type('Ada', { into: 'Name' })",
    "type('Eve', { into: 'Name', replace: true })",
    "launch('Notes'); focus('Office')",
    "try { click('Send') } catch { click('A') }",
    "each([1, 2], () => click('Next'))",
  ),
  fc.constantFrom(
    'click(999)',
    'null.x',
    "require('fs')",
    "type('x', { into: 'Locked' })",
    "while (true) click('Dead')",
  ),
);
const work = fc.record({
  code: few(statement, 4, 1).map((lines) => lines.join(';\n')),
  check: often(fc.constantFrom("exists('A')", undefined), fc.constantFrom("exists('B done')", 'null.x')),
  look_again: often(fc.constant(false), fc.constant(true)),
});
const aPlan = few(work, 3, 1).map((subtasks) => plan(...subtasks));
const badReply = fc.constantFrom<Line>(
  {},
  { ending: 'cut-off' },
  { text: 'Done!' },
  tool('plan', 7),
  { calls: ['screenshot', 'finish', 'zoom'].map((name) => ({ name, input: {} })) },
  tool('ask_user', { question: 'Which?' }),
  new Failure('model', 'down', 'It is down.', 'Wait.'),
);
const reply = often<Line>(
  fc.oneof(
    aPlan,
    few(work, 2).map((subtasks) => patch(...subtasks)),
    fc.tuple(work, upTo(3)).map(([one, id]) => act({ ...one, id })),
    fc.constant(finish),
  ),
  badReply,
);
const planEdit = few(fc.record({ id: fc.constantFrom(1, 2, undefined), goal: fc.constantFrom('Work', 'Other') }), 3);
const answer = fc.oneof(
  fc.constantFrom<Answer>({ kind: 'approve' }, { kind: 'skip' }),
  fc.constantFrom('once', 'subtask', 'run').map((scope) => ({ kind: 'approve', scope }) as const),
  fc.oneof(
    fc.constantFrom<Answer>(
      { kind: 'decline' },
      { kind: 'decline', message: 'No.' },
      { kind: 'skip' },
      { kind: 'reply', text: 'So.' },
    ),
    upTo(6).map((target): Answer => ({ kind: 'edit-step', target })),
    planEdit.map((subtasks): Answer => ({ kind: 'edit-plan', subtasks })),
  ),
);
const command = fc.oneof(
  fc.constantFrom<Command>({ type: 'stop' }, { type: 'pause' }),
  fc.constantFrom<Command>({ type: 'pause' }, { type: 'take-over' }, { type: 'resume' }, { type: 'revoke-grants' }),
  fc.constantFrom<Command>(
    { type: 'steer', text: 'Otherwise.' },
    ...modeSchema.options.map((mode) => ({ type: 'set-mode', mode }) as const),
  ),
  fc.oneof(
    planEdit.map((subtasks): Command => ({ type: 'edit-plan', subtasks })),
    fc.tuple(upTo(4), answer).map(([requestId, one]): Command => ({ type: 'answer', requestId, answer: one })),
  ),
);
/** A command comes with one of the first so many inputs, calls to the device, model replies, or events of a type. */
const MOMENTS: Record<string, number> = {
  input: 4,
  call: 120,
  reply: 3,
  state: 10,
  'step.started': 4,
  request: 3,
  verified: 2,
};
const world = fc.record({
  mode: fc.constantFrom(...modeSchema.options),
  approver: fc.constantFrom('person', 'person', 'yes', 'nobody'),
  planner: fc.tuple(often<Line>(aPlan, badReply), few(reply, 6)).map(([first, rest]) => [first, ...rest]),
  verifier: few(
    often<Line>(
      fc.constantFrom('passed', 'failed', 'unknown').map((status) => verdict(status)),
      badReply,
    ),
    2,
  ),
  answers: few(answer, 12),
  commands: few(
    fc.record({ on: fc.constantFrom(...Object.keys(MOMENTS)), moment: upTo(999), sent: few(command, 2, 1) }),
    4,
    1,
  ),
  deviceLostAt: often(fc.constant(Infinity), upTo(150)),
});
type World = typeof world extends fc.Arbitrary<infer T> ? T : never;
type Entry = RunEvent | { type: 'input'; input: string } | { type: 'sent'; command: Command };

async function play({ commands, answers, deviceLostAt, ...scenario }: World) {
  const desktop = office();
  const timeline: Entry[] = [];
  const counts = new Map<string, number>();
  let send: Send;
  const tick = (kind: string): number => {
    const now = counts.get(kind) ?? 0;
    counts.set(kind, now + 1);
    for (const { on, moment, sent } of commands)
      if (on === kind && moment % (MOMENTS[on] ?? 1) === now) sent.forEach(send);
    return now;
  };
  const ticking =
    (line: Line): Line =>
    () => (tick('reply'), line as FakeReply);
  desktop.onCall = () => {
    if (tick('call') >= deviceLostAt) throw lostDevice();
  };
  desktop.onInput = (input) => (timeline.push({ type: 'input', input }), tick('input'));
  const left = [...answers];
  const run = await runOn(desktop, {
    ...scenario,
    planner: scenario.planner.map(ticking),
    verifier: scenario.verifier.map(ticking),
    maxSteps: 12,
    onStart: (given) => (send = (one) => (timeline.push({ type: 'sent', command: one }), given(one))),
    onEvent(event) {
      timeline.push(event);
      if (event.type === 'paused') void elapse(9000).then(() => send({ type: 'resume' }));
      if (event.type === 'request') {
        // The second is for when the first is of the wrong kind. Otherwise it comes late.
        const fitting: Answer =
          ANSWERS[event.request.kind].includes('approve') && event.request.kind !== 'limit'
            ? { kind: 'approve' }
            : { kind: 'decline' };
        const both = [left.shift() ?? fitting, fitting];
        void elapse(100).then(() =>
          both.forEach((one) => send({ type: 'answer', requestId: event.requestId, answer: one })),
        );
      }
      tick(event.type);
    },
  });
  return { run, timeline };
}

/** Judges each input by what the application got and what the person was asked and said. */
function checkInputs(timeline: Entry[], { mode: first, approver }: World): void {
  let mode: Mode = first;
  let [isStopped, isPaused, wasAlwaysSupervised, wasEdited] = [false, false, mode === 'supervised', false];
  let asked: Step | undefined;
  let open: Step | undefined;
  let focused = '';
  const approved = new Set<unknown>();
  const nameOf = ({ action }: Step): string => `${action.verb} ${action.target?.name}`;
  for (const entry of timeline) {
    if (entry.type === 'sent') {
      isStopped ||= entry.command.type === 'stop';
      isPaused ||= entry.command.type === 'pause' || entry.command.type === 'take-over';
      if (entry.command.type === 'set-mode') mode = entry.command.mode;
      wasAlwaysSupervised &&= mode === 'supervised';
    }
    if (entry.type === 'resumed') isPaused = false;
    if (entry.type === 'request') asked = entry.request.kind === 'step' ? entry.request.step : undefined;
    if (entry.type === 'request.closed' && asked) {
      wasEdited = entry.answer?.kind === 'edit-step';
      const scope = entry.answer?.kind === 'approve' ? (entry.answer.scope ?? 'once') : undefined;
      if (scope) approved.add(asked.id);
      if (scope === 'run') approved.add(nameOf(asked));
      if (scope === 'subtask') approved.add(`subtask ${asked.subtaskId}`);
    }
    if (entry.type === 'step.started') open = entry.step;
    if (entry.type === 'step.finished')
      [open, wasEdited, wasAlwaysSupervised] = [undefined, false, mode === 'supervised'];
    if (entry.type !== 'input') continue;

    const { input } = entry;
    expect({ input, isStopped, isPaused, inStep: open !== undefined }).toEqual({
      input,
      isStopped: false,
      isPaused: false,
      inStep: true,
    });
    if (input.startsWith('click ')) expect(input).toBe(`click ${(focused = open?.action.target?.name ?? 'nothing')}`);
    const isRisky =
      (input.startsWith('click ') || input === 'press enter') &&
      ['Delete', 'Send'].includes(focused) &&
      open?.action.window === 'Office';
    if (!open || approver === 'yes' || !(isRisky || wasAlwaysSupervised)) continue;
    const isWidened = !isRisky && (wasEdited || approved.has(`subtask ${open.subtaskId}`));
    expect(approved.has(open.id) || approved.has(nameOf(open)) || isWidened, `${input} was not approved`).toBe(true);
  }
}

function checkCourse({ states, events, outcome, all }: Awaited<ReturnType<typeof runOn>>, timeline: Entry[]): void {
  for (const [index, to] of states.slice(1).entries()) {
    const from = states[index] ?? 'Init';
    expect(
      DESIGN.some((row) => row[0].includes(from) && row[2] === to),
      `${from} to ${to}`,
    ).toBe(true);
  }
  expect(states.slice(-3)).toEqual([
    isSuccess(outcome) ? 'Success' : outcome === 'error' ? 'Error' : 'Fail',
    'Reset',
    'Init',
  ]);
  if (all('stopping').length > 0) expect(outcome).toBe('stopped');
  if (outcome === 'verified') expect(all('verified').at(-1)).toMatchObject({ result: { status: 'passed' } });
  expect(all('step.finished').filter(({ status }) => status !== 'skipped')).toHaveLength(all('step.started').length);
  expect(timeline.findLast(({ type }) => type !== 'sent')?.type).toBe('run.ended');

  let finished: Subtask[] = [];
  for (const event of events) {
    if (event.type === 'script.started') expect(finished.map(({ id }) => id)).not.toContain(event.subtaskId);
    if (event.type !== 'plan') continue;
    expect(event.subtasks.slice(0, finished.length)).toEqual(finished);
    expect(new Set(event.subtasks.map(({ id }) => id)).size).toBe(event.subtasks.length);
    finished = event.subtasks.filter(({ status }) => status === 'done');
  }
}

// For a longer search: SEED=2 RUNS=2000 npx vitest run invariants
const { SEED = 1, RUNS = fuzzing(100).numRuns } = process.env;

test(
  'whatever the model, the person and the device do, the promises hold',
  { timeout: Number(RUNS) * 5000 },
  async () => {
    const outcomes = new Set<string>();
    let inputs = 0;
    const property = fc.asyncProperty(world, async (chosen) => {
      const { run, timeline } = await play(chosen);
      checkInputs(timeline, chosen);
      checkCourse(run, timeline);
      outcomes.add(run.outcome);
      inputs += run.received.length;
    });
    await fc.assert(property, { seed: Number(SEED), numRuns: Number(RUNS), unbiased: true, endOnFailure: true });
    // Runs that all ended early would prove nothing.
    expect([...outcomes]).toEqual(expect.arrayContaining(['verified', 'stopped', 'declined', 'error', 'infeasible']));
    expect(inputs).toBeGreaterThan(Number(RUNS));
  },
);
