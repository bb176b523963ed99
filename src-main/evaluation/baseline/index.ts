import { type EventBody, type EventOf, isSuccess, type RunEvent } from '../../../src-shared/events';
import { Failure, messageOf } from '../../../src-shared/failure';
import { WORDING } from '../../../src-shared/wording';
import { clock } from '../../base/clock';
import type { Assistant, Run, RunOrder } from '../../ports/assistant';
import type { Model } from '../../ports/model';
import type { Painter } from '../../ports/pictures';
import type { Agent } from '../trial';
import { Loop } from './loop';
import { Operator } from './operator';

type Ended = EventOf<'run.ended'>;

/** A plain screenshot-and-click agent. It borrows a device and a place for its records, and closes what it is given. */
export function createBaseline(
  host: Pick<Assistant, 'device' | 'runs' | 'close'>,
  model: Model,
  painter: Painter,
): Agent {
  async function start(order: RunOrder, onEvent: (event: RunEvent) => void): Promise<Run> {
    const device = await host.device(order.device);
    const { runId, recorder } = host.runs.create();
    const stop = new AbortController();
    const { signal } = stop;
    const operator = new Operator(device, painter, signal);
    const record = <Body extends EventBody>(body: Body): Body & Pick<RunEvent, 'runId' | 'at'> => {
      const event = { ...body, runId, at: clock.date() };
      recorder.append(event);
      return event;
    };
    const emit = (body: EventBody): void => onEvent(record(body));
    // A record hangs its steps on a subtask.
    const plan = (status: 'active' | 'done'): void =>
      emit({ type: 'plan', subtasks: [{ id: 1, goal: 'The baseline’s batches', doneWhen: '', status, attempts: 0 }] });

    const run = async (): Promise<Ended> => {
      await new Promise(setImmediate);
      const { instruction, attachments = [], follows = runId } = order;
      emit({
        type: 'run.started',
        instruction,
        mode: 'auto',
        model: model.id,
        unpriced: model.isUnpriced || undefined,
        conversationId: follows,
        attachments,
      });
      plan('active');
      const ending = await new Loop(order, { device, model, operator, recorder, signal, emit })
        .run()
        .catch((error: unknown) => endingOf(error, signal));
      if (isSuccess(ending.outcome)) plan('done');
      emit({ type: 'state', state: 'Reset' });
      await operator.close();
      const ended: Ended = record({ type: 'run.ended', ...ending, done: [], uncertain: [], remaining: [] });
      // The score does not depend on the record, and a disk that is full fails the report next.
      await recorder.close().catch(() => {});
      onEvent(ended);
      return ended;
    };
    const send: Run['send'] = ({ type }) => {
      if (type === 'stop') stop.abort();
    };
    return { id: runId, ended: run(), send };
  }

  return { start, close: () => host.close().finally(() => painter.close()) };
}

function endingOf(error: unknown, signal: AbortSignal): Pick<Ended, 'outcome' | 'summary' | 'problem'> {
  if (signal.aborted) return { outcome: 'stopped', summary: WORDING.en.endings.stopped };
  if (error instanceof Failure) return { outcome: 'error', summary: error.problem.message, problem: error.problem };
  const message = `The baseline itself broke: ${messageOf(error)}.`;
  return { outcome: 'error', summary: message, problem: { kind: 'device', code: 'bug', message, remedy: '' } };
}
