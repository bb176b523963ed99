import { describe, expect, test } from 'vitest';
import type { Command } from '../../../src-shared/commands';
import { elapse, useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop } from '../../support/fake-device';
import { act, finish, plan, verdict } from '../../support/fake-model';
import { at, runOn, type Send } from '../../support/fake-run';
import { clicking, office } from './office';

useSimulatedTime();

const [A, B, C] = [clicking('A'), clicking('B'), clicking('C')];
const stop: Command = { type: 'stop' };
const steer: Command = { type: 'steer', text: 'Use C.' };

/** Holds the run for longer than any time limit, and notes the end of the hold among the inputs. */
function holding(desktop: FakeDesktop, type: 'pause' | 'take-over' = 'pause', meanwhile?: (send: Send) => void) {
  return async (send: Send): Promise<void> => {
    send({ type });
    await elapse(70_000);
    meanwhile?.(send);
    desktop.received.push('resumed');
    send({ type: 'resume' });
  };
}

describe('stop', () => {
  test('before the first event is heard', async () => {
    const run = await runOn(office(), { planner: [plan(A)], onStart: (send) => send(stop) });
    expect([run.outcome, run.all('stopping').length, run.model.asked]).toEqual(['stopped', 1, []]);
  });

  test('discards a reply that crosses it', async () => {
    let send: Send;
    const run = await runOn(office(), { onStart: (given) => (send = given), planner: [() => (send(stop), plan(A))] });
    expect(run).toMatchObject({ outcome: 'stopped', received: [] });
  });

  test.each<Command>([{ type: 'pause' }, { type: 'take-over' }, steer])(
    'ends a run straight after %j',
    async (first) => {
      const onEvent = at('step.finished', 1, (send) => [first, stop].map(send));
      expect(await runOn(office(), { planner: [plan(A, B)], onEvent })).toMatchObject({
        outcome: 'stopped',
        received: ['click A'],
      });
    },
  );

  test('withdraws a request, and a late approval does nothing', async () => {
    const run = await runOn(office(), {
      script: "click('Send')",
      answers: [(_request, send) => (send(stop), { kind: 'approve' })],
    });
    expect([run.outcome, run.received, run.all('request.closed')[0]?.answer]).toEqual(['stopped', [], undefined]);
  });

  test('holds back the rest of a step', async () => {
    const desktop = office();
    const onStart = (send: Send) => (desktop.onInput = () => send(stop));
    const run = await runOn(desktop, { script: "type('Ada', { into: 'Name' })", onStart });
    expect(run.received).toEqual(['click Name']);
  });

  test('holds back a launch that has passed the gate', async () => {
    const onEvent = at('step.started', 1, (send) => send(stop));
    expect((await runOn(office(), { script: "launch('Notes')", onEvent })).received).toEqual([]);
  });

  test('comes too late once the outcome is settled, and is not acknowledged', async () => {
    const run = await runOn(office(), {
      planner: [finish],
      permit: { read: [] },
      onEvent: (event, send) => event.type === 'state' && event.state === 'Success' && [steer, stop].map(send),
    });
    expect([run.outcome, run.all('stopping'), run.all('steered')]).toEqual(['verified', [], []]);
  });
});

describe('pause', () => {
  test('holds the next input and the next model call', async () => {
    const desktop = office();
    const planner = [{}, () => (desktop.received.push('asked'), plan(A))];
    const run = await runOn(desktop, { planner, onEvent: at('model.started', 1, holding(desktop)) });
    expect(run.received).toEqual(['resumed', 'asked', 'click A']);
  });

  test.each([
    ['a query', "log(1); click('Late')"],
    ['a loop of waits', "log(1); while (!exists('Late')) wait(500); click('Late')"],
    ["an item's check", "each([1], () => {}, { check: () => (log(1), exists('Late')) }); click('Late')"],
  ])('stops the clock of %s', async (_title, script) => {
    const widgets = [button('Early')];
    const desktop = new FakeDesktop({ title: 'App', widgets });
    const hold = holding(desktop, 'pause', () => void elapse(1000).then(() => widgets.push(button('Late'))));
    const run = await runOn(desktop, { script, onEvent: at('script.log', script.startsWith('each') ? 2 : 1, hold) });
    expect(run).toMatchObject({ outcome: 'ran', received: ['resumed', 'click Late'] });
  });

  test('lets a change of mode reach the step that it held', async () => {
    const desktop = office();
    const hold = holding(desktop, 'pause', (send) => send({ type: 'set-mode', mode: 'supervised' }));
    const onEvent = at(
      'script.log',
      1,
      (send) => (desktop.onCall = () => void ((desktop.onCall = undefined), hold(send))),
    );
    const run = await runOn(desktop, { script: "log(1); click('A')", onEvent, answers: [{ kind: 'decline' }] });
    expect(run).toMatchObject({ outcome: 'declined', received: ['resumed'] });
  });

  test('in the middle of a step drops the rest of it, and costs no attempt', async () => {
    const desktop = office();
    const code = "try { type('Ada', { into: 'Name' }) } catch {} press('enter')";
    const onStart = (send: Send) =>
      (desktop.onInput = () => void ((desktop.onInput = undefined), holding(desktop)(send)));
    const run = await runOn(desktop, {
      planner: [plan({ code }), act({ id: 1 })],
      onStart,
      settings: { maxAttempts: 1 },
    });
    expect(run.received).toEqual(['click Name', 'resumed', 'type Name: Ada', 'press enter']);
    expect(run.told[1]).toContain('The user paused');
  });
});

describe('the mouse', () => {
  const script = "wait(5000); log(1); click('A')";

  test('pauses a run that a person watches, and no other', async () => {
    for (const answers of [[], undefined]) {
      const desktop = office();
      const onEvent = at('script.log', 1, (send) => (desktop.moveMouse(), send({ type: 'resume' })));
      const run = await runOn(desktop, { script, onEvent, answers });
      expect(run.all('paused').map(({ by }) => by)).toEqual(answers ? ['mouse'] : []);
    }
  });

  test('does not pause it while answering, or just after', async () => {
    const desktop = office();
    const run = await runOn(desktop, {
      script: "wait(5000); click('Send')",
      answers: [],
      onEvent: ({ type }) => type.startsWith('request') && desktop.moveMouse(),
    });
    expect([run.all('paused'), run.received]).toEqual([[], ['click Send']]);
  });
});

describe('a change of course', () => {
  test('a message ends the script, and the planner learns what was sent', async () => {
    const planner = [plan({ code: "click('A'); click('B')" }), plan(C)];
    const run = await runOn(office(), { planner, onEvent: at('step.finished', 1, (send) => send(steer)) });
    expect(run).toMatchObject({ outcome: 'verified', received: ['click A', 'click C'] });
    expect(run.told[1]).toMatch(/after 1 input[^]*click button "A"[^]*From the user: Use C/);
    expect(run.model.by('verifier')[0]?.text).toContain('Use C.');
  });

  test('a message just as the script ends does not hide that it ran', async () => {
    const run = await runOn(office(), { planner: [plan(A)], onEvent: at('frame', 2, (send) => send(steer)) });
    expect(run.told[1]).toMatch(/1 input/);
  });

  test('a message during the last verdict is heard before any success', async () => {
    let send: Send;
    const verifier = [() => (send(steer), verdict('passed'))];
    const run = await runOn(office(), { planner: [plan(A), plan(C)], verifier, onStart: (given) => (send = given) });
    expect(run).toMatchObject({ outcome: 'verified', received: ['click A', 'click C'], done: ['A', 'C'] });
  });

  test('a message that comes with the last result is heard too', async () => {
    const run = await runOn(office(), {
      planner: [finish, plan(C)],
      onEvent: at('verified', 1, (send) => send(steer)),
    });
    expect(run).toMatchObject({ outcome: 'verified', received: ['click C'] });
  });

  test('taking over withdraws the request, and handing back shows the planner what was done', async () => {
    const desktop = office();
    const byHand = () => desktop.open({ title: 'Sent by hand', widgets: [] });
    const takeOver = (_request: unknown, send: Send) => (
      void holding(desktop, 'take-over', byHand)(send),
      { kind: 'approve' } as const
    );
    const run = await runOn(desktop, { planner: [plan({ code: "click('Send')" }), finish], answers: [takeOver] });
    expect(run).toMatchObject({ outcome: 'verified', received: ['resumed'] });
    expect(run.told[1]).toMatch(/handed back[^]*Sent by hand/);
  });

  test('a script without a model says that it cannot be steered', async () => {
    const run = await runOn(office(), {
      script: "click('A'); click('B')",
      onEvent: at('step.finished', 1, (send) => send(steer)),
    });
    expect([run.received.length, run.all('notice')[0]?.text]).toEqual([
      2,
      expect.stringContaining('cannot be steered'),
    ]);
  });
});
